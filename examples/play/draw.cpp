#include "draw.h"

#include <SDL_test_font.h>
#include <algorithm>
#include <cstring>

namespace {

constexpr float degree = b2_pi / 180;
constexpr int line_height = FONT_CHARACTER_SIZE + 3;

SDL_Color rgba(uint32_t color, Uint8 alpha = 255)
{
    return {Uint8(color >> 16), Uint8(color >> 8), Uint8(color), alpha};
}

void use(SDL_Renderer* renderer, SDL_Color color)
{
    SDL_SetRenderDrawColor(renderer, color.r, color.g, color.b, color.a);
}

SDL_FPoint on_screen(b2Vec2 point)
{
    return {point.x * pixels_per_metre, point.y * pixels_per_metre};
}

std::vector<b2Vec2> arc(b2Vec2 centre, float radius, b2Vec2 middle = {1, 0}, float half_angle = 180)
{
    std::vector<b2Vec2> points;
    for (int i = -48; i <= 48; i++) {
        points.push_back(centre + radius * b2Mul(b2Rot(half_angle * degree * float(i) / 48), middle));
    }
    return points;
}

void draw_lines(SDL_Renderer* renderer, const std::vector<b2Vec2>& points, SDL_Color color)
{
    std::vector<SDL_FPoint> pixels(points.size());
    std::transform(points.begin(), points.end(), pixels.begin(), on_screen);
    use(renderer, color);
    SDL_RenderDrawLinesF(renderer, pixels.data(), int(pixels.size()));
}

void fill_fan(SDL_Renderer* renderer, b2Vec2 centre, const std::vector<b2Vec2>& rim, SDL_Color color)
{
    std::vector<SDL_Vertex> vertices;
    for (size_t i = 1; i < rim.size(); i++) {
        for (b2Vec2 corner : {centre, rim[i - 1], rim[i]}) {
            vertices.push_back({on_screen(corner), color, {}});
        }
    }
    SDL_RenderGeometry(renderer, nullptr, vertices.data(), int(vertices.size()), nullptr, 0);
}

void fill_box(SDL_Renderer* renderer, b2Vec2 min, b2Vec2 max, uint32_t color)
{
    SDL_FPoint corner = on_screen(min), size = on_screen(max - min);
    SDL_FRect rect = {corner.x, corner.y, size.x, size.y};
    use(renderer, rgba(color));
    SDL_RenderFillRectF(renderer, &rect);
}

void draw_text(SDL_Renderer* renderer, int x, int y, const char* text, uint32_t color)
{
    SDL_Rect backing = {x - 2, y - 2, int(std::strlen(text)) * FONT_CHARACTER_SIZE + 4, line_height};
    use(renderer, rgba(0, 190));
    SDL_RenderFillRect(renderer, &backing);
    use(renderer, rgba(color));
    SDLTest_DrawString(renderer, x, y, text);
}

void draw_label(SDL_Renderer* renderer, b2Vec2 position, const char* text, uint32_t color)
{
    SDL_FPoint at = on_screen(position);
    draw_text(renderer, int(at.x) - int(std::strlen(text)) * FONT_CHARACTER_SIZE / 2, int(at.y), text, color);
}

void draw_person(SDL_Renderer* renderer, const Person& person, uint32_t color)
{
    b2Vec2 position = person.body->GetPosition();
    fill_fan(renderer, position, arc(position, Level::body_radius), rgba(color));
    draw_lines(renderer, {position, position + Level::body_radius * person.facing}, rgba(0));
}

// The cone that wits tests, cut short by the walls. It reddens as the guard grows sure.
void draw_view(SDL_Renderer* renderer, const Game& game, const Person& guard)
{
    wits_world* world = game.world.get();
    wits_entity_desc body;
    const void* options;
    if (wits_entity_get(world, guard.entity, &body, sizeof body) != WITS_OK ||
        wits_get_sense(world, guard.entity, WITS_SENSE_SIGHT, nullptr, 0, &options) != WITS_OK) {
        return;
    }
    const auto& sight = *static_cast<const wits_sight_desc*>(options);
    b2Vec2 eye = flat(body.position), look = flat(body.look_direction);
    std::vector<b2Vec2> rim =
        arc(eye, sight.sight_radius, look.Normalize() > 0 ? look : guard.facing, sight.half_angle);
    for (b2Vec2& point : rim) {
        point = game.level.reach(eye, point);
    }
    float calm = 1 - wits_awareness(world, guard.entity, game.thief.entity);
    fill_fan(renderer, eye, rim, {255, Uint8(60 + 170 * calm), 60, 60});
}

} // namespace

const char* status_text(Game::State state)
{
    const char* texts[] = {"Take the gold.", "Now get back to the door.", "You got away.", "You were caught."};
    return texts[int(state)];
}

void draw_game(SDL_Renderer* renderer, const Game& game)
{
    double now = wits_now(game.world.get());
    use(renderer, rgba(0x1b1f27));
    SDL_RenderClear(renderer);
    fill_box(renderer, Game::door - b2Vec2{0.8f, 0.8f}, Game::door + b2Vec2{0.8f, 0.8f}, 0x2f7d4f);
    for (const Person& guard : game.guards) {
        draw_view(renderer, game, guard);
    }
    for (const b2AABB& wall : Level::walls) {
        fill_box(renderer, wall.lowerBound, wall.upperBound, 0x4a5263);
    }
    if (now - game.noise_at < 0.4) {
        draw_lines(renderer, arc(game.noise, float(now - game.noise_at) * 5), rgba(WITS_WHITE, 140));
    }
    draw_person(renderer, game.thief, 0x5fb3ff);
    b2Vec2 gold = game.state == Game::State::stealing ? Game::gold : game.thief.body->GetPosition();
    if (game.state != Game::State::caught) {
        fill_fan(renderer, gold, arc(gold, 0.25f), rgba(0xffd040));
    }
    for (const Person& guard : game.guards) {
        draw_person(renderer, guard, 0xe8604c);
        if (!guard.words.empty() && now - guard.spoke_at < 2) {
            draw_label(renderer, guard.body->GetPosition() - b2Vec2{0, 0.9f}, guard.words.c_str(), WITS_WHITE);
        }
    }
    int bottom = screen_height - (status_height + FONT_CHARACTER_SIZE) / 2;
    draw_text(renderer, 12, bottom, status_text(game.state), WITS_YELLOW);
    draw_text(renderer, 300, bottom, "Arrows walk   Shift runs   Space throws   Tab overlay   R restarts", WITS_WHITE);
}

void draw_overlay(SDL_Renderer* renderer, const wits_snapshot& snapshot, const Person& guard)
{
    for (uint32_t i = 0; i < snapshot.shape_count; i++) {
        const wits_debug_shape& shape = snapshot.shapes[i];
        b2Vec2 at = flat(shape.position), to = flat(shape.to);
        if (shape.kind == WITS_DEBUG_LABEL) {
            draw_label(renderer, at + b2Vec2{0, 0.6f}, shape.text, shape.color);
        } else if (shape.kind == WITS_DEBUG_LINE) {
            draw_lines(renderer, {at, to}, rgba(shape.color));
        } else if (shape.kind == WITS_DEBUG_CONE) {
            std::vector<b2Vec2> rim = arc(at, shape.radius, to, shape.half_angle);
            rim.insert(rim.end(), {at, rim.front()});
            draw_lines(renderer, rim, rgba(shape.color));
        } else {
            draw_lines(renderer, arc(at, shape.radius), rgba(shape.color));
        }
    }
    int left = guard.body->GetPosition().x < Level::width * 0.6f ? screen_width / 2 - 48 : 8; // Out of its way.
    for (uint32_t i = 0; i < snapshot.line_count; i++) {
        draw_text(renderer, left, 8 + int(i) * line_height, snapshot.lines[i].text, snapshot.lines[i].color);
    }
}
