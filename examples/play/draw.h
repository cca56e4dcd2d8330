// Drawing the game and wits' overlay, with SDL2.
#pragma once
#include "game.h"

#include <SDL.h>

constexpr int pixels_per_metre = 36, status_height = 24;
constexpr int screen_width = int(Level::width) * pixels_per_metre;
constexpr int screen_height = int(Level::height) * pixels_per_metre + status_height;

const char* status_text(Game::State state);
void draw_game(SDL_Renderer* renderer, const Game& game);
void draw_overlay(SDL_Renderer* renderer, const wits_snapshot& snapshot, const Person& guard);
