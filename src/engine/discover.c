/* Groups the files that a walk finds into runs, by their names. */
#include "base/index.h"
#include "engine/plan.h"
#include "input/walk.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

struct discovery {
    struct pps_plan *plan;
    const struct pps_options *options;
    pps_problems *problems;
    /* NULL unless the user named the format. */
    const struct pps_reader *only;
    bool one_path;
    struct pps_index run_index;
    struct pps_buffer path, content;
    uint64_t passed_over;
};

static bool is_candidate(const struct discovery *discovery, uint32_t reader)
{
    return !discovery->only || discovery->only == pps_readers[reader];
}

/* Shortens a merged run's name to the folder that holds `folder` too. */
static void keep_common_folder(char *name, const char *folder)
{
    size_t common = 0;

    for (size_t i = 0; i == 0 || (name[i - 1] && name[i - 1] == folder[i - 1]); i++)
        if ((name[i] == '/' || !name[i]) && (folder[i] == '/' || !folder[i]))
            common = i;
    if (common == 0 && !(name[0] == '/' && folder[0] == '/'))
        name[0] = '.';
    name[common > 0 ? common : 1] = '\0';
}

static int find_run(struct discovery *discovery, const char *folder, uint32_t reader, uint32_t *id,
                    struct pps_error *error)
{
    struct pps_plan *plan = discovery->plan;
    bool merge = discovery->options->merge;
    uint32_t hash = pps_hash(reader, folder, merge ? 0 : strlen(folder));

    for (size_t probe = 0;
         (*id = pps_index_next(&discovery->run_index, hash, &probe)) != PPS_NONE;) {
        struct pps_planned_run *run = &plan->runs.items[*id];

        if (run->reader == reader && merge)
            keep_common_folder(run->name, folder);
        if (run->reader == reader && (merge || strcmp(run->name, folder) == 0))
            return 0;
    }

    struct pps_planned_run run = {.name = strdup(folder), .reader = reader};

    *id = (uint32_t)plan->runs.count;
    if (!run.name || !PPS_PUSH(plan->runs, run)) {
        free(run.name);
        return pps_error_memory(error);
    }
    return pps_index_add(&discovery->run_index, hash, *id) ? 0 : pps_error_memory(error);
}

/* For a file that the user named and no format claims. Leaves *reader alone if none knows it. */
static int recognise(struct discovery *discovery, const char *folder, const char *name,
                     uint32_t *reader, struct pps_error *error)
{
    const char *path = pps_path_join(&discovery->path, folder, name);

    if (!discovery->only && pps_file_read(AT_FDCWD, path, &discovery->content, error) < 0)
        return error->fatal ? -1 : pps_problems_add(discovery->problems, path, error->text, error);

    struct pps_input input = {
        .path = path, .data = discovery->content.data, .size = discovery->content.size};

    for (uint32_t i = 0; pps_readers[i] && *reader == PPS_NONE; i++)
        if (discovery->only ? discovery->only == pps_readers[i]
                            : pps_readers[i]->recognises(&input))
            *reader = i;
    return 0;
}

static bool is_backup(const char *name)
{
    static const char *const endings[] = {"~", "#", ".bak", ".orig", ".swp"};
    size_t length = strlen(name);

    for (size_t i = 0; i < PPS_COUNT(endings); i++)
        if (length > strlen(endings[i]) &&
            strcmp(name + length - strlen(endings[i]), endings[i]) == 0)
            return true;
    return false;
}

static int visit(void *context, uint32_t folder, const char *name, bool named,
                 struct pps_error *error)
{
    struct discovery *discovery = context;
    const char *folder_path = discovery->plan->folders.items[folder];
    const struct pps_name_facts no_facts = {.label.rank = PPS_NONE};
    struct pps_name_facts facts = no_facts;
    uint32_t reader = PPS_NONE;
    uint32_t run;

    for (uint32_t i = 0; pps_readers[i] && reader == PPS_NONE; i++) {
        if (is_candidate(discovery, i) && pps_readers[i]->claims(name, &facts))
            reader = i;
        else
            facts = no_facts;
    }
    /* A backup that a shell's pattern brought in would count its rank twice. */
    if (reader == PPS_NONE && named &&
        (discovery->only || discovery->one_path || !is_backup(name)) &&
        recognise(discovery, folder_path, name, &reader, error) < 0)
        return -1;
    if (reader == PPS_NONE) {
        discovery->passed_over++;
        return 0;
    }
    if (find_run(discovery, folder_path, reader, &run, error) < 0 ||
        pps_plan_add_file(discovery->plan, folder, name, run, facts.label, error) < 0)
        return -1;
    return 1;
}

static int compare_runs(const void *left, const void *right)
{
    const struct pps_planned_run *a = left;
    const struct pps_planned_run *b = right;
    int order = strcmp(a->name, b->name);

    return order != 0 ? order : strcmp(pps_readers[a->reader]->name, pps_readers[b->reader]->name);
}

static int sort_runs(struct pps_plan *plan, struct pps_error *error)
{
    uint32_t *positions = pps_array_zeroed(plan->runs.count, sizeof *positions);

    if (!positions)
        return pps_error_memory(error);
    for (uint32_t i = 0; i < plan->runs.count; i++)
        plan->runs.items[i].first = i;
    pps_array_sort(plan->runs.items, plan->runs.count, sizeof *plan->runs.items, compare_runs);
    for (uint32_t i = 0; i < plan->runs.count; i++)
        positions[plan->runs.items[i].first] = i;
    for (size_t i = 0; i < plan->files.count; i++)
        plan->files.items[i].run = positions[plan->files.items[i].run];
    free(positions);
    return 0;
}

static int compare_files(const void *left, const void *right, void *names)
{
    const struct pps_planned_file *a = left;
    const struct pps_planned_file *b = right;

    if (a->run != b->run)
        return PPS_COMPARE(a->run, b->run);
    if (pps_location_key(a->label) != pps_location_key(b->label))
        return PPS_COMPARE(pps_location_key(a->label), pps_location_key(b->label));
    if (a->folder != b->folder)
        return PPS_COMPARE(a->folder, b->folder);
    return strcmp((char *)names + a->name, (char *)names + b->name);
}

/* Sorts the files, drops any that was reached twice, and gives each run its range and each file
 * without a rank the next free one. */
static void number_files(struct pps_plan *plan)
{
    struct pps_planned_file *files = plan->files.items;
    struct pps_planned_file previous = {.run = PPS_NONE};

    qsort_r(files, plan->files.count, sizeof *files, compare_files, plan->names.data);
    for (size_t i = 0; i < plan->files.count; i++) {
        struct pps_planned_file file = files[i];
        struct pps_planned_run *run = &plan->runs.items[file.run];

        if (compare_files(&previous, &file, plan->names.data) == 0)
            continue;
        if (file.run != previous.run)
            run->first = plan->end;
        previous = file;
        if (file.label.rank == PPS_NONE)
            file.label.rank = plan->end > run->first ? files[plan->end - 1].label.rank + 1 : 0;
        files[plan->end++] = file;
        run->end = plan->end;
    }
    plan->files.count = plan->end;
}

static int found_nothing(struct discovery *discovery, const char *const *paths, size_t count,
                         struct pps_error *error)
{
    struct pps_buffer *text = &discovery->path;
    const char *separator = "Looked for ";

    text->size = 0;
    pps_buffer_format(text, "no profile in %s", count == 1 ? paths[0] : "the paths given");
    if (discovery->passed_over > 0)
        pps_buffer_format(text, ", only %llu other file%s",
                          (unsigned long long)discovery->passed_over,
                          discovery->passed_over == 1 ? "" : "s");
    pps_buffer_text(text, ". ");
    for (uint32_t i = 0; pps_readers[i]; i++) {
        if (is_candidate(discovery, i)) {
            pps_buffer_format(text, "%s%s: %s", separator, pps_readers[i]->name,
                              pps_readers[i]->looks_for);
            separator = "; ";
        }
    }
    return text->failed ? pps_error_memory(error)
                        : pps_error_set(error, "%s", pps_buffer_string(text));
}

int pps_plan_discover(struct pps_plan *plan, const char *const *paths, size_t count,
                      const struct pps_options *options, pps_problems *problems,
                      struct pps_error *error)
{
    struct discovery discovery = {
        .plan = plan, .options = options, .problems = problems, .one_path = count == 1};
    struct pps_walk walk = {visit, &discovery, options->shallow, &plan->folders, problems};

    if (options->input_format && !(discovery.only = pps_reader_named(options->input_format)))
        return pps_error_set(error, "unknown input format '%s'", options->input_format);

    int status = pps_walk(&walk, paths, count, error);

    if (status == 0)
        status = plan->files.count > 0 ? sort_runs(plan, error)
                                       : found_nothing(&discovery, paths, count, error);
    if (status == 0)
        number_files(plan);
    pps_problems_sort(problems);
    pps_index_free(&discovery.run_index);
    pps_buffer_free(&discovery.path);
    pps_buffer_free(&discovery.content);
    return status;
}
