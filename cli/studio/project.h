// The files that the studio has open: what the disk holds of each, and its unsaved draft.
#pragma once
#include "cli/cli.h"
#include "cli/studio/request.h"
#include "sandbox/list.h"
#include "wits/adapters/yaml.h"

#define STUDIO_BLANK_FILE "wits: 1"

typedef struct studio_file {
    char* path;
    sandbox_text saved; // As last read or written.
    sandbox_text draft;
    bool changed_on_disk; // Since `saved`, while the draft had edits.
    bool is_script;       // It is followed on disk, and the page can neither read nor write it.
} studio_file;

// The texts of all files at one time. It owns them.
typedef SANDBOX_LIST(wits_yaml_draft) studio_texts;

typedef struct studio_project {
    const char* path;
    sandbox_desc desc; // As cli_scene_desc gave it.
    SANDBOX_LIST(studio_file) files;
    uint64_t revision;     // Rises with every change that a page should hear of.
    sandbox_text problems; // The drafts', as JSON objects.
} studio_project;

// What a sandbox reads its files through. It must outlive that sandbox.
typedef struct studio_loader {
    cli_scene flags; // First, since the command's own callbacks take the loader for this.
    studio_project* project;
    const studio_texts* texts;
    bool is_muted;   // What it is told of now is not about the files.
    bool only_types; // Read nothing but the sections that register types.
} studio_loader;

// A desc that reads the loader's texts. With `reports`, its problems become the project's, and its warnings are
// printed.
sandbox_desc loader_desc(studio_loader* loader, bool reports);

// Opens the file and those that it includes, whatever errors they have. Returns false if it cannot be read.
bool project_open(studio_project* project, const sandbox_desc* desc);
void project_close(studio_project* project);

// Copies the drafts, or else the saved texts. Returns false when memory runs out.
bool project_texts(const studio_project* project, bool drafts, studio_texts* texts);
void texts_free(studio_texts* texts);

// The first file that has unsaved edits, or null.
const studio_file* project_unsaved(const studio_project* project);

// Takes in what others have written to files that have no unsaved edits, and returns whether there was any.
bool project_follow_disk(studio_project* project);

// Each refuses the request if it returns false. The first two work on the file that the parameter `path` names.
bool project_set_draft(studio_project* project, studio_request* request);
bool project_revert(studio_project* project, studio_request* request);
// Call project_follow_disk just before this, which tells it what not to overwrite.
bool project_save(studio_project* project, studio_request* request);

// Writes the fields of a Project into an open object.
void project_write(const studio_project* project, sandbox_text* out);
