// The list of moments, and the legend.
#include "adapters/common/utf8.h"
#include "cli/run/canvas.h"

#include <string.h>

// Writes a row of the panel, over several lines if need be, and returns where its symbol goes.
static pixel put_row(canvas* c, float indent, const char* text)
{
    pixel symbol = {c->panel_x + 14, c->panel_y - 4};
    size_t columns = PANEL_COLUMNS + (size_t)((90 - indent) / 7);
    sandbox_text line = {0};
    for (uint32_t lines = 0; *text && lines < 4; lines++) {
        size_t length = strnlen(text, columns + 1);
        if (length > columns) {
            for (length = columns; length > 0 && text[length] != ' ';) {
                length--;
            }
            for (length = length ? length : columns; witsi_utf8_is_continuation(text[length]);) {
                length++;
            }
        }
        sandbox_text_clear(&line);
        sandbox_text_write(&line, text, length);
        put_text(c, (pixel){c->panel_x + indent, c->panel_y}, "", sandbox_text_get(&line));
        text += length + (text[length] == ' ');
        c->panel_y += *text ? ROW - 6 : 0;
    }
    sandbox_text_free(&line);
    c->panel_y += ROW + 2;
    return symbol;
}

static void put_heading(canvas* c, const char* text)
{
    put_text(c, (pixel){c->panel_x, c->panel_y}, "font-size=\"15\" font-weight=\"bold\"", text);
    c->panel_y += ROW + 4;
}

static void list_moments(canvas* c)
{
    put_heading(c, "What happened");
    sandbox_text text = {0};
    for (uint32_t i = 0; i < c->picture->moment_count; i++) {
        const moment* m = &c->picture->moments[i];
        PUT(c, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"end\" fill=\"" FAINT "\">%.1f s</text>", c->panel_x + 78,
            c->panel_y, m->time);
        sandbox_text_clear(&text);
        sandbox_text_format(&text, "%s %s", name_of(c, m->who), sandbox_text_get(&m->text));
        put_badge(c, put_row(c, 90, sandbox_text_get(&text)), i);
    }
    sandbox_text_clear(&text);
    if (c->picture->moments_left_out > 0) {
        sandbox_text_format(&text, "and %u more, left out as repeats or for room", c->picture->moments_left_out);
    } else if (c->picture->moment_count == 0) {
        sandbox_text_add(&text, "Nobody sensed anything or began a named branch.");
    }
    if (text.size > 0) {
        put_row(c, 0, text.bytes);
    }
    c->panel_y += ROW;
    sandbox_text_free(&text);
}

// `shape` is an SVG element about the origin.
static void put_key(canvas* c, bool is_shown, const char* shape, const char* text)
{
    if (is_shown) {
        pixel at = put_row(c, 40, text);
        PUT(c, "<g transform=\"translate(%.1f %.1f)\">%s</g>\n", at.x, at.y, shape);
    }
}

#define SWATCH(paint) "<rect x=\"-12\" y=\"-7\" width=\"24\" height=\"14\" " paint "/>"

static void list_legend(canvas* c)
{
    put_heading(c, "How to read the map");
    sandbox_text text = {0};
    uint32_t count = sandbox_entity_count(c->box);
    for (uint32_t who = 0; who < count && count <= MOST_NAMES; who++) {
        sandbox_text_clear(&text);
        sandbox_text_format(&text, c->picture->trails[who].points.count > 1 ? "%s: its trail, from start to end" : "%s",
                            name_of(c, who));
        pixel at = put_row(c, 40, sandbox_text_get(&text));
        PUT(c,
            "<g transform=\"translate(%.1f %.1f)\" stroke=\"%s\" fill=\"%s\"><path d=\"M-9 0h18\" stroke-width=\"2\"/>"
            "<circle cx=\"-9\" r=\"4\" class=\"start\"/><circle cx=\"9\" r=\"4\"/></g>\n",
            at.x, at.y, color_of(who), color_of(who));
    }
    put_key(c, count > MOST_NAMES,
            "<path d=\"M-12 0h20\" stroke=\"#0b62c4\"/><circle cx=\"9\" r=\"2\" fill=\"#0b62c4\"/>",
            "where each ended; the first 64 have their trails");
    put_key(c, c->shows & SHOWS_PATH, "<path class=\"ahead\" stroke=\"#0b62c4\" d=\"M-12 0h24\"/>",
            "the path still ahead at the end");
    put_key(c, c->shows & SHOWS_VIEW,
            "<path class=\"view\" fill=\"#0b62c4\" stroke=\"#0b62c4\" d=\"M-12 0l24 -8v16z\"/>",
            c->shows & SHOWS_FINAL_VIEWS ? "what an agent could see at the end"
                                         : "what an agent could see when it spotted someone");
    if (c->shows & SHOWS_SIGHTING) {
        pixel at = put_row(c, 40, "what it sensed at that moment, and where");
        put_target(c, (pixel){at.x - 13, at.y}, (pixel){at.x + 7, at.y}, false);
    }
    if (c->shows & SHOWS_LOSS) {
        pixel at = put_row(c, 40, "where it last saw them, when it lost them");
        put_target(c, (pixel){at.x - 13, at.y}, (pixel){at.x + 7, at.y}, true);
    }
    const search* s = rarest_search(c->picture);
    if (s) {
        sandbox_text_clear(&text);
        sandbox_text_format(&text, "spots that %s weighed at %.1f s (query %s): rejected, possible, chosen",
                            name_of(c, s->who), s->time, wits_name_text(sandbox_world(c->box), s->query));
        pixel at = put_row(c, 40, sandbox_text_get(&text));
        for (uint32_t fate = SPOT_REJECTED; fate <= SPOT_CHOSEN; fate++) {
            put_spot(c, (pixel){at.x - 12 + 8 * (float)fate + (fate == SPOT_CHOSEN ? 5.0f : 0.0f), at.y}, fate, 0.5f);
        }
    }
    const floor_key* key;
    for (uint32_t next = 0; (key = floor_plan_key(&c->plan, &next));) {
        put_key(c, true, key->shape, key->text);
    }
    bool shows_all_floors = sandbox_navmesh(c->box) && !c->plan.navmesh;
    put_key(c, shows_all_floors, SWATCH("fill=\"#f6f3ea\" stroke=\"#bbb\""),
            "ground that can be walked on; darker is higher");
    put_key(c, c->shows & SHOWS_AREA, SWATCH("fill=\"#b5d8e8\""), "ground of a special type");
    put_key(c, shows_all_floors, SWATCH("fill=\"" SOLID "\""), "walls, and all else that cannot");
    put_key(c, c->shows & SHOWS_DOOR, SWATCH("fill=\"" DOOR "\""), "a door or obstacle at the end; dashed if open");
    put_key(c, c->shows & SHOWS_LINK, "<path class=\"link\" d=\"M-12 0h24\"/>", "a jump, ladder or other link");
    sandbox_text_free(&text);
}

void draw_panel(canvas* c)
{
    list_moments(c);
    float below_map = HEADER + c->height + 64, list_end = c->panel_y;
    if (below_map < list_end) {
        c->panel_x = MARGIN;
        c->panel_y = below_map;
    }
    list_legend(c);
    c->panel_y = c->panel_y > list_end ? c->panel_y : list_end;
}
