// A small stealth game: the window, the keys and the frame. game.cpp is the part that talks to wits.
#include "draw.h"

#include <SDL_test_font.h>
#include <algorithm>
#include <cstdio>
#include <deque>
#include <fstream>
#include <iterator>
#include <set>
#include <sstream>
#include <stdexcept>

namespace {

const char* const usage =
    "Usage: play [SCRIPT [PICTURE.bmp]]\n"
    "A script plays in place of the keyboard, as fast as it can. Each line is a number of frames\n"
    "and the keys to hold through them, such as \"60 Up Left_Shift\". The picture is of the end.\n";

using Keys = std::set<SDL_Scancode>;

template <typename T> T require(T result)
{
    if (!result) {
        throw std::runtime_error(SDL_GetError());
    }
    return result;
}

std::ifstream open_file(const std::string& path)
{
    std::ifstream file(path, std::ios::binary);
    if (!file) {
        throw std::runtime_error("cannot read " + path);
    }
    return file;
}

std::vector<char> read_definitions()
{
    std::unique_ptr<char, void (*)(void*)> folder(require(SDL_GetBasePath()), SDL_free);
    std::ifstream file = open_file(std::string(folder.get()) + "play.witsbake");
    return {std::istreambuf_iterator<char>(file), {}};
}

std::deque<std::pair<int, Keys>> read_script(const std::string& path)
{
    std::ifstream file = open_file(path);
    std::deque<std::pair<int, Keys>> script;
    std::string line;
    for (int number = 1; std::getline(file, line); number++) {
        std::istringstream words(line.substr(0, line.find('#')));
        if ((words >> std::ws).eof()) {
            continue;
        }
        auto& [frames, keys] = script.emplace_back();
        bool is_sound = words >> frames && frames > 0;
        for (std::string name; words >> name;) {
            std::replace(name.begin(), name.end(), '_', ' ');
            keys.insert(SDL_GetScancodeFromName(name.c_str()));
        }
        if (!is_sound || keys.count(SDL_SCANCODE_UNKNOWN)) {
            throw std::runtime_error(path + ":" + std::to_string(number) + ": expected frames, then names of keys");
        }
    }
    return script;
}

// A game, and what the keys do to it.
struct Session {
    std::vector<char> definitions = read_definitions();
    std::unique_ptr<Game> game = std::make_unique<Game>(definitions);
    size_t inspected = 0; // The guard that the overlay shows, from 1.
    Keys before;

    void advance(const Keys& keys)
    {
        auto held = [&](SDL_Scancode a, SDL_Scancode b) { return keys.count(a) || keys.count(b); };
        auto pressed = [&](SDL_Scancode key) { return keys.count(key) && !before.count(key); };
        if (pressed(SDL_SCANCODE_R)) {
            game = std::make_unique<Game>(definitions);
        }
        if (pressed(SDL_SCANCODE_TAB)) {
            inspected = (inspected + 1) % (game->guards.size() + 1);
        }
        Input input;
        input.direction.x = float(held(SDL_SCANCODE_RIGHT, SDL_SCANCODE_D) - held(SDL_SCANCODE_LEFT, SDL_SCANCODE_A));
        input.direction.y = float(held(SDL_SCANCODE_DOWN, SDL_SCANCODE_S) - held(SDL_SCANCODE_UP, SDL_SCANCODE_W));
        input.runs = held(SDL_SCANCODE_LSHIFT, SDL_SCANCODE_RSHIFT);
        input.throws = pressed(SDL_SCANCODE_SPACE);
        before = keys;
        if (!game->is_over()) {
            game->step(input);
        }
    }

    void draw(SDL_Renderer* renderer) const
    {
        draw_game(renderer, *game);
        const Person* guard = inspected > 0 ? &game->guards[inspected - 1] : nullptr;
        wits_snapshot snapshot;
        if (guard && wits_debug_snapshot(game->world.get(), guard->entity, WITS_DEBUG_ALL, &snapshot) == WITS_OK) {
            draw_overlay(renderer, snapshot, *guard);
        }
    }
};

void play_script(const char* path, const char* picture)
{
    Session session;
    for (const auto& [frames, keys] : read_script(path)) {
        for (int i = 0; i < frames; i++) {
            session.advance(keys);
        }
    }
    std::puts(status_text(session.game->state));

    SDL_Surface* surface = require(SDL_CreateRGBSurface(0, screen_width, screen_height, 32, 0, 0, 0, 0));
    SDL_Renderer* renderer = require(SDL_CreateSoftwareRenderer(surface));
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    session.draw(renderer);
    SDL_RenderPresent(renderer);
    require(!picture || SDL_SaveBMP(surface, picture) == 0);
    SDLTest_CleanupTextDrawing();
    SDL_DestroyRenderer(renderer);
    SDL_FreeSurface(surface);
}

void play_in_window()
{
    Session session;
    require(SDL_Init(SDL_INIT_VIDEO) == 0);
    SDL_Window* window = require(SDL_CreateWindow("wits", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, screen_width,
                                                  screen_height, SDL_WINDOW_RESIZABLE));
    SDL_Renderer* renderer = require(SDL_CreateRenderer(window, -1, 0));
    SDL_RenderSetLogicalSize(renderer, screen_width, screen_height);
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);

    Keys held;
    for (double due = SDL_GetTicks(); !held.count(SDL_SCANCODE_ESCAPE);) {
        Keys keys = held; // With those that go down and up again within this frame.
        for (SDL_Event event; SDL_PollEvent(&event);) {
            if (event.type == SDL_KEYDOWN) {
                held.insert(event.key.keysym.scancode);
                keys.insert(event.key.keysym.scancode);
            } else if (event.type == SDL_KEYUP && event.key.keysym.scancode != SDL_SCANCODE_ESCAPE) {
                held.erase(event.key.keysym.scancode);
            } else if (event.type == SDL_QUIT) {
                held.insert(SDL_SCANCODE_ESCAPE);
            }
        }
        session.advance(keys);
        session.draw(renderer);
        SDL_RenderPresent(renderer);
        double now = SDL_GetTicks();
        due = std::max(due + 1000.0 * Game::dt, now);
        SDL_Delay(Uint32(due - now));
    }
    SDL_Quit();
}

} // namespace

int main(int count, char** arguments)
try {
    if (count > 3 || (count > 1 && arguments[1][0] == '-')) {
        std::fputs(usage, stderr);
        return 2;
    }
    if (count > 1) {
        play_script(arguments[1], count > 2 ? arguments[2] : nullptr);
    } else {
        play_in_window();
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "play: %s\n", error.what());
    return 1;
}
