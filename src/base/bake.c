// Baked files: a document as bytes, which loads without a YAML parser. Its elements are stored depth first, and an
// element's file name only where it differs from the one before. Options are stored by name, as they were written, so a
// new option or section does not change the format.
#include "base/bytes.h"
#include "base/document.h"
#include "base/file_header.h"

static const witsi_file_header baked_header = {"WITSBAKE", 1, "baked file"};

// The byte that each element begins with. A new field of an element takes the next bit, and follows only if that is
// set.
enum {
    BAKED_KIND = 3,
    BAKED_QUOTED = 1 << 2,
    BAKED_NEW_FILE = 1 << 3,
    BAKED_KNOWN_FLAGS = BAKED_KIND | BAKED_QUOTED | BAKED_NEW_FILE,
};

typedef struct baker {
    witsi_archive archive;
    witsi_base base; // Holds the archive's error; there is no world.
    wits_document* document;
    witsi_arena scratch;
    const char* file; // Of the element before.
    bool is_newer;
} baker;

// The checksum was right, so what this wits cannot account for was put there by a later one.
static void refuse_newer_bake(baker* b)
{
    if (witsi_archive_ok(&b->archive)) {
        b->is_newer = true;
        witsi_archive_require(
            &b->archive, witsi_fail(&b->base, WITS_ERROR_BAD_DATA, "the baked file is newer than this wits reads"));
    }
}

// Reading gives a copy in `arena`.
static void bake_text(baker* b, const char** text, witsi_arena* arena)
{
    uint32_t length = !b->archive.reading && *text ? (uint32_t)strlen(*text) : 0;
    witsi_archive_text(&b->archive, text, &length);
    if (b->archive.reading) {
        *text = witsi_arena_text(&b->document->memory, arena, *text, length);
        witsi_archive_require(&b->archive, *text ? WITS_OK : witsi_no_memory(&b->base));
    }
}

// Writes or reads one element without its children, according to the archive's direction.
static void bake_fields(baker* b, wits_element* element, witsi_arena* file_arena)
{
    witsi_archive* archive = &b->archive;
    bool new_file = element->place.file != b->file;
    uint8_t flags = (uint8_t)(element->kind | (element->quoted ? BAKED_QUOTED : 0) | (new_file ? BAKED_NEW_FILE : 0));
    witsi_archive_u8(archive, &flags);
    if (flags & ~BAKED_KNOWN_FLAGS) {
        refuse_newer_bake(b);
    }
    if (flags & BAKED_NEW_FILE) {
        b->file = element->place.file;
        bake_text(b, &b->file, file_arena);
    }
    element->kind = flags & BAKED_KIND;
    element->quoted = (flags & BAKED_QUOTED) != 0;
    element->place.file = element->key_place.file = b->file && b->file[0] ? b->file : NULL;
    bake_text(b, &element->key, &b->scratch);
    witsi_archive_u32(archive, &element->key_place.line);
    witsi_archive_u32(archive, &element->key_place.column);
    witsi_archive_u32(archive, &element->place.line);
    witsi_archive_u32(archive, &element->place.column);
    if (element->kind == WITS_ELEMENT_SCALAR) {
        bake_text(b, &element->text, &b->scratch);
    } else if (element->kind != WITS_ELEMENT_NULL) {
        witsi_archive_count(archive, &element->count);
    }
}

static void bake_elements(baker* b, const wits_element* first)
{
    for (const wits_element* element = first; element; element = element->next) {
        wits_element copy = *element;
        bake_fields(b, &copy, NULL);
        bake_elements(b, element->first);
    }
}

wits_result wits_document_bake(const wits_document* document, wits_write_fn* write, void* user)
{
    if (!document || !write) {
        return WITS_ERROR_INVALID;
    }
    baker b = {0};
    uint32_t root_count = 0;
    for (const wits_element* root = document->first_root; root; root = root->next) {
        root_count++;
    }
    witsi_file_begin(&b.archive, &b.base, &baked_header, write, user);
    witsi_archive_count(&b.archive, &root_count);
    bake_elements(&b, document->first_root);
    return witsi_file_end(&b.archive);
}

static const wits_element* unbake_element(baker* b, const wits_element* parent)
{
    wits_element read = {0};
    witsi_arena_reset(&b->scratch);
    bake_fields(b, &read, &b->document->arena);
    bool nests = !parent || parent->depth + 1 < WITS_MAX_NESTING;
    if (!witsi_archive_check(&b->archive, nests, "it is nested too deep")) {
        return NULL;
    }
    const wits_element* added = witsi_document_element(b->document, parent, &read);
    witsi_archive_require(&b->archive, added ? WITS_OK : witsi_no_memory(&b->base));
    for (uint32_t i = 0; i < read.count && witsi_archive_ok(&b->archive); i++) {
        unbake_element(b, added);
    }
    return added;
}

// The roots join the document only once the whole file has been read.
static wits_result unbake_roots(baker* b)
{
    uint32_t root_count = 0;
    witsi_archive_count(&b->archive, &root_count);
    const wits_element* first = NULL;
    wits_element* last = NULL;
    for (uint32_t i = 0; i < root_count && witsi_archive_ok(&b->archive); i++) {
        const wits_element* root = unbake_element(b, NULL);
        *(last ? &last->next : &first) = root;
        last = (wits_element*)root;
    }
    if (b->archive.at != b->archive.end) {
        refuse_newer_bake(b);
    }
    if (witsi_archive_ok(&b->archive)) {
        witsi_document_append_roots(b->document, first, last);
    }
    return b->archive.result;
}

static bool has_newer_bake_version(const uint8_t* bytes, size_t size)
{
    enum { MAGIC_SIZE = 8 };
    return bytes && size >= MAGIC_SIZE + 4 && memcmp(bytes, baked_header.magic, MAGIC_SIZE) == 0 &&
           witsi_get32(bytes + MAGIC_SIZE) > baked_header.version;
}

wits_result witsi_document_unbake(wits_document* document, const void* bytes, size_t size, bool* is_newer)
{
    baker b = {.document = document, .is_newer = has_newer_bake_version(bytes, size)};
    wits_result result = witsi_file_open(&b.archive, &b.base, &baked_header, bytes, size);
    if (result == WITS_OK) {
        result = unbake_roots(&b);
    }
    witsi_arena_free(&document->memory, &b.scratch);
    if (result != WITS_OK) {
        wits_document_error(document, (wits_place){0}, b.base.error);
    }
    *is_newer = b.is_newer;
    return result;
}

wits_result wits_document_unbake(wits_document* document, const void* bytes, size_t size)
{
    bool is_newer;
    return document ? witsi_document_unbake(document, bytes, size, &is_newer) : WITS_ERROR_INVALID;
}
