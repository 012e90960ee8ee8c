#include "engine/stream_server.h"

#include "input/walk.h"
#include "readers/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void leave_folder(struct pps_stream_server *server)
{
    if (server->folder_is_open)
        close(server->folder_descriptor);
    server->folder_is_open = false;
}

static void enter_folder(struct pps_stream_server *server, const char *folder)
{
    if (strcmp(folder, pps_buffer_string(&server->folder)) == 0)
        return;
    leave_folder(server);
    server->folder.size = 0;
    pps_buffer_text(&server->folder, folder);
    server->folder_descriptor = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    server->folder_is_open = server->folder_descriptor >= 0;
}

static int record_size(int folder, const char *name, struct pps_buffer *record,
                       struct pps_error *error)
{
    struct stat status;

    if (fstatat(folder, name, &status, 0) < 0)
        return pps_error_set(error, "cannot find its size: %s", strerror(errno));
    if (!S_ISREG(status.st_mode))
        return pps_error_set(error, "not a regular file");

    uint64_t size = (uint64_t)status.st_size;

    PPS_PACK(record, size);
    return 0;
}

static enum pps_verdict render(struct pps_stream_server *server, const struct pps_file_order *order,
                               const char *name, struct pps_error *error)
{
    const bool needs_path = !order->size_only || !server->folder_is_open;
    const char *path =
        needs_path ? pps_path_join(&server->path, pps_buffer_string(&server->folder), name) : "";
    const struct pps_reader *judge =
        order->recogniser == PPS_NONE ? NULL : pps_readers[order->recogniser];
    int folder = server->folder_is_open ? server->folder_descriptor : AT_FDCWD;

    if (pps_buffer_check(&server->folder, error) < 0 || pps_buffer_check(&server->path, error) < 0)
        return PPS_FATAL;
    if (!server->folder_is_open)
        name = path;
    if (order->size_only)
        return record_size(folder, name, &server->record, error) < 0 ? PPS_LEFT_OUT : PPS_RENDERED;
    if (pps_file_read_if(folder, name, judge ? judge->recognises : NULL, &server->content, error) <
        0)
        return judge ? PPS_IN_DOUBT : PPS_LEFT_OUT;

    struct pps_input input = {path, server->content.data, server->content.size, order->label};

    if (server->stream->render(server->stream->context, &input, &server->record, error) < 0)
        return PPS_LEFT_OUT;
    return PPS_RENDERED;
}

static void answer_file(struct pps_stream_server *server, const struct pps_file_order *order,
                        const char *name, struct pps_buffer *answer)
{
    struct pps_buffer *record = &server->record;
    struct pps_error error;

    record->size = 0;

    struct pps_file_answer head = {.verdict = render(server, order, name, &error)};

    if (head.verdict != PPS_RENDERED) {
        head.verdict = error.fatal ? PPS_FATAL : head.verdict;
        record->size = 0;
        pps_pack_string(record, error.text);
    }
    head.size = record->size;
    PPS_PACK(answer, head);
    pps_buffer_add(answer, pps_buffer_string(record), record->size);
    answer->failed |= record->failed;
}

void pps_stream_server_answer(struct pps_stream_server *server, const struct pps_buffer *request,
                              struct pps_buffer *answer)
{
    answer->size = 0;
    answer->failed |= request->failed;
    for (const char *cursor = request->data;
         !answer->failed && answer->size < PPS_ANSWER_BYTES && pps_unpack_more(request, cursor);) {
        struct pps_file_order order;

        PPS_UNPACK(&cursor, order);

        const char *folder = pps_unpack_string(&cursor);

        if (*folder)
            enter_folder(server, folder);
        answer_file(server, &order, pps_unpack_string(&cursor), answer);
    }
}

void pps_stream_server_free(struct pps_stream_server *server)
{
    leave_folder(server);
    pps_buffer_free(&server->content);
    pps_buffer_free(&server->record);
    pps_buffer_free(&server->path);
    pps_buffer_free(&server->folder);
}
