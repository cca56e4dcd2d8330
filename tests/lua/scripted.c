#include "lua/scripted.h"

#include "wits/adapters/yaml.h"

#include <stdlib.h>
#include <string.h>

static bool read_script(void* user, const char* path, wits_write_fn* write, void* sink)
{
    const scripted* s = user;
    const char* text = !strcmp(path, "test.lua") ? s->script : !strcmp(path, "other.lua") ? s->other_script : NULL;
    return text && write(sink, text, strlen(text));
}

scripted* scripted_create(void)
{
    scripted* s = calloc(1, sizeof *s);
    assert_non_null(s);
    s->r = rig_create(NULL);
    wits_lua_desc desc;
    wits_lua_defaults(&desc, sizeof desc);
    desc.read = read_script;
    desc.user = s;
    assert_int_equal(wits_lua_create(s->r->world, &desc, &s->lua, NULL), WITS_OK);
    return s;
}

void scripted_destroy(scripted* s)
{
    rig_destroy(s->r);
    wits_lua_destroy(s->lua);
    free(s);
}

static wits_result read_with(scripted* s, const char* script, const char* yaml,
                             wits_result (*use)(wits_lua*, wits_document*))
{
    const char* listing = s->other_script ? "scripts: [test.lua, other.lua]\n" : "scripts: [test.lua]\n";
    buffer text = {0};
    buffer_write(&text, listing, strlen(listing));
    buffer_write(&text, yaml, strlen(yaml));
    s->script = script;
    wits_document* document = wits_document_create(NULL);
    wits_result result = wits_yaml_read_text(document, "test.yaml", text.bytes, text.size);
    result = result == WITS_OK ? use(s->lua, document) : result;
    buffer_free(&s->r->text);
    buffer_write(&s->r->text, "", 0);
    wits_document_write_problems(document, buffer_write, &s->r->text);
    wits_document_destroy(document);
    buffer_free(&text);
    return result;
}

wits_result scripted_load(scripted* s, const char* script, const char* yaml)
{
    return read_with(s, script, yaml, wits_lua_load);
}

wits_result scripted_reload(scripted* s, const char* script, const char* yaml)
{
    return read_with(s, script, yaml, wits_lua_reload);
}

scripted* scripted_open(const char* script, const char* yaml)
{
    scripted* s = scripted_create();
    if (scripted_load(s, script, yaml) != WITS_OK) {
        fail_msg("%s", s->r->text.bytes);
    }
    return s;
}

const char* warnings_of(const scripted* s)
{
    return s->r->warnings.bytes ? s->r->warnings.bytes : "";
}
