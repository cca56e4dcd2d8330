// Events, values and elements as text.
#include "sandbox/sandbox.h"

#include <inttypes.h>

// A float holds about seven digits, so more decimals than these would show its rounding.
enum { VALUE_DECIMALS = 4, TIME_DECIMALS = 6 };

void sandbox_value_json(const sandbox* box, wits_value value, sandbox_text* out)
{
    switch (value.type) {
    case WITS_TYPE_NONE:
        sandbox_text_add(out, "null");
        break;
    case WITS_TYPE_BOOL:
        sandbox_text_add(out, value.integer ? "true" : "false");
        break;
    case WITS_TYPE_INT:
        sandbox_text_number(out, value.integer, 0);
        break;
    case WITS_TYPE_FLOAT:
        sandbox_text_number(out, value.number, VALUE_DECIMALS);
        break;
    case WITS_TYPE_VECTOR:
    case WITS_TYPE_ROTATION:
        sandbox_text_add(out, "[");
        sandbox_text_number(out, value.vector.x, VALUE_DECIMALS);
        sandbox_text_add(out, ", ");
        sandbox_text_number(out, value.vector.y, VALUE_DECIMALS);
        sandbox_text_add(out, ", ");
        sandbox_text_number(out, value.vector.z, VALUE_DECIMALS);
        sandbox_text_add(out, "]");
        break;
    case WITS_TYPE_ENTITY:
        if (value.entity.id) {
            sandbox_text_json(out, sandbox_name(box, value.entity));
        } else {
            sandbox_text_add(out, "null");
        }
        break;
    default:
        sandbox_text_json(out, wits_name_text(sandbox_world(box), value.name));
    }
}

void sandbox_event_json(const sandbox* box, const wits_event* event, sandbox_text* out)
{
    sandbox_text_format(out, "{\"step\": %" PRIu64 ", \"time\": ", wits_step_count(sandbox_world(box)));
    sandbox_text_number(out, wits_now(sandbox_world(box)), TIME_DECIMALS);
    sandbox_text_add(out, ", \"event\": ");
    sandbox_text_json(out, wits_event_kind_name(event->kind));
    if (event->agent.id) {
        sandbox_text_add(out, ", \"agent\": ");
        sandbox_text_json(out, sandbox_name(box, event->agent));
    }
    wits_event_field field;
    for (uint32_t i = 0; wits_event_get_field(event, i, &field); i++) {
        sandbox_text_add(out, ", ");
        sandbox_text_json(out, field.name);
        sandbox_text_add(out, ": ");
        if (field.text) {
            sandbox_text_json(out, field.text);
        } else {
            sandbox_value_json(box, field.value, out);
        }
    }
    sandbox_text_add(out, "}");
}

void sandbox_element_text(const wits_element* element, sandbox_text* out)
{
    bool is_map = element->kind == WITS_ELEMENT_MAP;
    if (element->kind <= WITS_ELEMENT_SCALAR) {
        sandbox_text_plain(out, element->kind == WITS_ELEMENT_SCALAR ? element->text : "null", false);
        return;
    }
    sandbox_text_add(out, is_map ? "{" : "[");
    for (const wits_element* child = element->first; child; child = child->next) {
        sandbox_text_format(out, "%s%s%s", child == element->first ? "" : ", ", child->key, is_map ? ": " : "");
        sandbox_element_text(child, out);
    }
    sandbox_text_add(out, is_map ? "}" : "]");
}
