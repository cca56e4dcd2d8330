// What a timeline can do.
#include "sandbox/box.h"
#include "wits/senses.h"

#include <stdlib.h>
#include <string.h>

// The options of all the sandbox's own commands.
typedef struct arguments {
    wits_entity entity, sender;
    const wits_element *agent, *key, *value, *name;
    wits_name type;
    wits_bool flag;
    int32_t sense, request_id;
} arguments;

#define ARGUMENT(text, field, option_type)                                                                             \
    .name = (text), .type = WITS_OPTION_##option_type, .offset = offsetof(arguments, field)
#define REQUIRED .flags = WITS_OPTION_REQUIRED

// clear_key takes the first two.
static const wits_option key_rows[] = {
    {ARGUMENT("agent", agent, ELEMENT), REQUIRED, .help = "Whose blackboard"},
    {ARGUMENT("key", key, ELEMENT), REQUIRED, .help = "The key"},
    {ARGUMENT("value", value, ELEMENT), .help = "An entity is given by name, `here` is its position, and null clears"},
};

static const wits_option entity_rows[] = {{ARGUMENT("entity", agent, ELEMENT), REQUIRED, .help = "Its name"}};

static const wits_option message_rows[] = {
    {ARGUMENT("to", entity, ENTITY), REQUIRED, .help = "The agent that gets it"},
    {ARGUMENT("type", type, NAME), REQUIRED, .help = "The message's type"},
    {ARGUMENT("sender", sender, ENTITY), .help = "Whom it is from"},
    {ARGUMENT("success", flag, BOOL), .initial = 1, .help = "Its outcome"},
    {ARGUMENT("request_id", request_id, INT), .flags = WITS_OPTION_NOT_NEGATIVE, .help = "The operation it concerns"},
    {ARGUMENT("payload", value, ELEMENT), .help = "A value; an entity's name stands for that entity unless quoted"},
};

// The commands for sources take the first two.
static const wits_option sense_rows[] = {
    {ARGUMENT("entity", entity, ENTITY), REQUIRED, .help = "Its name"},
    {ARGUMENT("sense", sense, SENSE), .initial_text = "sight", .help = "The sense"},
    {ARGUMENT("enabled", flag, BOOL), .initial = 1, .help = "Whether it is on"},
};

static void change_key(reading* r, const wits_element* element, const sandbox_table* table)
{
    arguments a = {0};
    read_table(r, element, table, &a);
    const cast_member* member = a.agent ? read_member(r, a.agent) : NULL;
    if (a.key && !strcmp(table->name, "set_key") && !wits_element_find(element, "value")) {
        reading_error(r, element->key_place, "set_key needs \"value\"");
    }
    if (a.key) {
        write_key(r, member, a.key->text, a.key->place, a.value);
    }
}

static void spawn(reading* r, const wits_element* element, const sandbox_table* table)
{
    (void)table;
    spawn_entities(r, element, element->next);
}

static cast_member* read_subject(reading* r, const wits_element* element, const sandbox_table* table)
{
    arguments a = {0};
    return read_table(r, element, table, &a) ? read_member(r, a.agent) : NULL;
}

static void destroy(reading* r, const wits_element* element, const sandbox_table* table)
{
    cast_member* member = read_subject(r, element, table);
    if (member && reading_acts(r)) {
        reading_call(r, element, wits_entity_destroy(r->world, member->entity));
    } else if (member && !r->box) {
        member->is_gone = true;
    }
}

static void clear_trail(reading* r, const wits_element* element, const sandbox_table* table)
{
    const cast_member* member = read_subject(r, element, table);
    if (member && reading_acts(r)) {
        reading_call(r, element, wits_clear_trail(r->world, member->entity));
    }
}

static void control_brain(reading* r, const wits_element* element, const sandbox_table* table)
{
    const cast_member* member = read_subject(r, element, table);
    if (!member || !reading_acts(r)) {
        return;
    }
    wits_entity agent = member->entity;
    reading_call(r, element,
                 !strcmp(table->name, "pause")    ? wits_brain_pause(r->world, agent, "timeline")
                 : !strcmp(table->name, "resume") ? wits_brain_resume(r->world, agent)
                 : !strcmp(table->name, "stop")   ? wits_brain_stop(r->world, agent, "timeline")
                                                  : wits_brain_start(r->world, agent));
}

// The key that the agent's inbox writes this message's payload to, or zero.
static wits_name inbox_key(const reading* r, const cast_member* to, wits_name type)
{
    const wits_element* agent = to ? wits_definition_element(r->world, WITS_SECTION_AGENTS, to->agent) : NULL;
    const wits_element* inbox = wits_element_find(agent, "inbox");
    for (const wits_element* entry = inbox ? inbox->first : NULL; entry; entry = entry->next) {
        const wits_element* key = wits_element_find(entry, "payload_key");
        if (key && is_word(wits_element_find(entry, "type"), wits_name_text(r->world, type))) {
            return wits_name_of(key->text);
        }
    }
    return 0;
}

static void send_message(reading* r, const wits_element* element, const sandbox_table* table)
{
    arguments a = {0};
    read_table(r, element, table, &a);
    wits_message message;
    wits_message_defaults(&message, sizeof message);
    message.type = a.type;
    message.sender = a.sender;
    message.success = a.flag;
    message.request_id = (wits_request)a.request_id;
    const cast_member* named = a.value && *a.value->text && !a.value->quoted ? reading_find(r, a.value->text) : NULL;
    if (named) {
        message.payload = wits_entity_value(named->entity);
    } else if (is_given(a.value)) {
        const wits_element* to = wits_element_find(element, "to");
        const cast_member* member = to ? reading_find(r, to->text) : NULL;
        wits_name key = inbox_key(r, member, a.type);
        wits_read_value(r->reader, a.value, member && key ? wits_agent_schema(r->world, member->agent) : 0, key,
                        &message.payload);
    }
    if (reading_acts(r)) {
        reading_call(r, element, wits_send_message(r->world, a.entity, &message));
    }
}

static void change_sense(reading* r, const wits_element* element, const sandbox_table* table)
{
    arguments a = {0};
    if (read_table(r, element, table, &a) && reading_acts(r)) {
        reading_call(r, element,
                     !strcmp(table->name, "register_source") ? wits_register_source(r->world, a.entity, a.sense)
                     : !strcmp(table->name, "unregister_source")
                         ? wits_unregister_source(r->world, a.entity, a.sense)
                         : wits_set_sense_enabled(r->world, a.entity, a.sense, a.flag));
    }
}

// A stimulus's own options may stand beside `listener`, or in a map under `stimulus`.
static bool read_report(reading* r, const wits_element* element, const wits_type_desc* type, void* values)
{
    static const wits_option nested_rows[] = {{ARGUMENT("stimulus", value, ELEMENT), .help = "The stimulus"}};
    wits_option rows[WITS_MAX_OPTIONS];
    const wits_element* nested = strcmp(type->name, "add_stimulus") ? NULL : wits_element_find(element, "stimulus");
    for (uint32_t i = 0; i < type->option_count; i++) {
        rows[i] = type->options[i];
        rows[i].flags &= wits_element_find(nested, rows[i].name) ? ~(uint32_t)WITS_OPTION_REQUIRED : ~0u;
    }
    arguments unused;
    wits_options_defaults(type->options, type->option_count, values);
    wits_form forms[] = {{rows, type->option_count, .values = values}, {nested_rows, 1, .values = &unused}};
    bool read = read_forms(r, element, type->name, forms, nested ? 2 : 1);
    for (uint32_t i = 0; i < type->option_count; i++) {
        rows[i].flags &= ~(uint32_t)WITS_OPTION_REQUIRED;
    }
    return (!nested || read_forms(r, nested, "stimulus", forms, 1)) && read;
}

static void report(reading* r, const wits_element* element, const sandbox_table* table)
{
    const wits_type_desc* type = wits_type_find(r->world, WITS_SORT_TABLE, table->name);
    union {
        uint32_t struct_size;
        wits_noise_report noise;
        wits_damage_report damage;
        wits_touch_report touch;
        wits_team_report team;
        wits_prediction_request prediction;
        wits_stimulus_report stimulus;
    } a;
    memset(&a, 0, sizeof a);
    if (!read_report(r, element, type, &a) || !reading_acts(r)) {
        return;
    }
    a.struct_size = type->options_size;
    // The world's clock is still at the step before the command's own, from which a noise's delay counts too.
    if (!strcmp(table->name, "add_stimulus") && a.stimulus.delay > 0) {
        a.stimulus.delay += sandbox_dt(r->box);
    }
    reading_call(r, element,
                 !strcmp(table->name, "report_noise")     ? wits_report_noise(r->world, &a.noise)
                 : !strcmp(table->name, "report_damage")  ? wits_report_damage(r->world, &a.damage)
                 : !strcmp(table->name, "report_touch")   ? wits_report_touch(r->world, &a.touch)
                 : !strcmp(table->name, "report_to_team") ? wits_report_to_team(r->world, &a.team)
                 : !strcmp(table->name, "add_stimulus")   ? wits_add_stimulus(r->world, &a.stimulus)
                                                          : wits_request_prediction(r->world, &a.prediction));
}

typedef struct command {
    sandbox_table table;
    void (*run)(reading* r, const wits_element* element, const sandbox_table* table);
} command;

static const command commands[] = {
    {{"set_key", "Writes a key", key_rows, 3}, change_key},
    {{"clear_key", "Clears a key", key_rows, 2}, change_key},
    {{"set", "Changes an entity's properties", set_rows, SET_ROW_COUNT}, command_set},
    {{"spawn", "Makes entities, as `entities` does", NULL, 0}, spawn},
    {{"destroy", "Destroys an entity", entity_rows, 1}, destroy},
    {{"pause", "Pauses an agent's brain", entity_rows, 1}, control_brain},
    {{"resume", "Resumes an agent's brain", entity_rows, 1}, control_brain},
    {{"stop", "Stops an agent's brain", entity_rows, 1}, control_brain},
    {{"start", "Starts an agent's stopped brain", entity_rows, 1}, control_brain},
    {SANDBOX_TABLE("send_message", "Sends a message to an agent's brain", message_rows), send_message},
    {{"register_source", "Makes an entity detectable by a sense", sense_rows, 2}, change_sense},
    {{"unregister_source", "Hides an entity from a sense", sense_rows, 2}, change_sense},
    {{"set_sense_enabled", "Switches one of an agent's senses", sense_rows, 3}, change_sense},
    {{"clear_trail", "Erases the marks that an entity has left for the trail sense", entity_rows, 1}, clear_trail},
    {{"add_stimulus", "Gives a listener a stimulus", NULL, 0}, report},
    {{"report_noise", "Makes a noise", NULL, 0}, report},
    {{"report_damage", "Tells a victim of damage", NULL, 0}, report},
    {{"report_touch", "Tells an entity that it is touched", NULL, 0}, report},
    {{"report_to_team", "Tells a team where a target is", NULL, 0}, report},
    {{"request_prediction", "Has a listener predict where a target will be", NULL, 0}, report},
    {{"open", "Opens an obstacle or a link, or takes an area away", fixture_rows, 1}, command_open_or_close},
    {{"close", "Closes an obstacle or a link, or puts an area back", fixture_rows, 1}, command_open_or_close},
    {SANDBOX_TABLE("move_obstacle", "Shifts or turns an obstacle or an area", fixture_rows), command_move_obstacle},
    {SANDBOX_TABLE("reshape_obstacle", "Gives an obstacle or an area another shape and place", reshape_rows),
     command_reshape_obstacle},
    {SANDBOX_TABLE("add_piece", "Adds one of the scene's pieces to the level", piece_rows),
     command_add_or_remove_piece},
    {SANDBOX_TABLE("remove_piece", "Takes a piece out of the level", piece_rows), command_add_or_remove_piece},
};

const sandbox_table* sandbox_command_at(uint32_t index)
{
    return index < WITS_COUNT(commands) ? &commands[index].table : NULL;
}

void run_command(reading* r, const wits_element* element)
{
    const char* names[WITS_COUNT(commands)];
    for (uint32_t i = 0; i < WITS_COUNT(commands); i++) {
        names[i] = commands[i].table.name;
        if (strcmp(names[i], element->key) == 0) {
            commands[i].run(r, element, &commands[i].table);
            return;
        }
    }
    wits_document_unknown(r->document, element->key_place, "command", element->key, names, WITS_COUNT(names));
}
