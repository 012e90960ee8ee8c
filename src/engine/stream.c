#include "engine/stream.h"

#include "engine/exchange.h"
#include "engine/plan.h"

#include <fcntl.h>
#include <string.h>

/* Rank 0 deals the files out in turn and takes the answers in the same order. A request is a label
 * and a path, and an empty one ends the work. An answer is a record or a cause, then its verdict.
 */
enum verdict { RENDERED, PROBLEM, FATAL };

struct dealer {
    const struct pps_team *team;
    const struct pps_stream *stream;
    struct pps_plan plan;
    struct pps_buffer request, answer, content, path;
    uint64_t consumed;
};

static int render(struct dealer *dealer, struct pps_error *error)
{
    const char *cursor = dealer->request.data;
    struct pps_input input;

    if (pps_buffer_check(&dealer->request, error) < 0)
        return -1;
    PPS_UNPACK(&cursor, input.label);
    input.path = pps_unpack_string(&cursor);
    if (pps_file_read(AT_FDCWD, input.path, &dealer->content, error) < 0)
        return -1;
    input.data = dealer->content.data;
    input.size = dealer->content.size;
    return dealer->stream->render(dealer->stream->context, &input, &dealer->answer, error);
}

static void answer_request(struct dealer *dealer)
{
    struct pps_error error;
    char verdict = RENDERED;

    dealer->answer.size = 0;
    if (render(dealer, &error) < 0) {
        verdict = error.fatal ? FATAL : PROBLEM;
        dealer->answer.size = 0;
        pps_pack_string(&dealer->answer, error.text);
    }
    PPS_PACK(&dealer->answer, verdict);
}

static void serve(struct dealer *dealer)
{
    for (;;) {
        struct pps_buffer *request = &dealer->request;

        pps_team_receive(dealer->team, 0, request);
        if (!request->failed && request->size == 0)
            return;
        answer_request(dealer);
        pps_team_send(dealer->team, 0, &dealer->answer);
        if (request->failed)
            pps_buffer_free(request);
    }
}

static int server_of(const struct dealer *dealer, uint64_t file)
{
    return (int)(file % (uint64_t)pps_team_size(dealer->team));
}

static void write_request(struct dealer *dealer, uint32_t file)
{
    dealer->request.size = 0;
    PPS_PACK(&dealer->request, pps_plan_file(&dealer->plan, file)->label);
    pps_pack_string(&dealer->request, pps_plan_path(&dealer->plan, file, &dealer->path));
}

static void deal(struct dealer *dealer, uint32_t file)
{
    if (server_of(dealer, file) != 0) {
        write_request(dealer, file);
        pps_team_send(dealer->team, server_of(dealer, file), &dealer->request);
    }
}

static int consume(struct dealer *dealer, uint32_t file, pps_problems *problems,
                   struct pps_error *error)
{
    const struct pps_buffer *answer = &dealer->answer;
    const char *path = pps_plan_path(&dealer->plan, file, &dealer->path);

    if (pps_buffer_check(answer, error) < 0 || pps_buffer_check(&dealer->path, error) < 0)
        return -1;

    const struct pps_planned_file *planned = pps_plan_file(&dealer->plan, file);
    struct pps_record record = {path, dealer->plan.runs.items[planned->run].name, planned->label,
                                answer->data, answer->size - 1};

    if (answer->data[record.size] != RENDERED) {
        pps_error_format(error, "%s", answer->data);
        error->fatal = answer->data[record.size] == FATAL;
    } else if (dealer->stream->consume(dealer->stream->context, &record, error) == 0) {
        dealer->consumed++;
        return 0;
    }
    return error->fatal ? -1 : pps_problems_add(problems, path, error->text, error);
}

static int deal_all(struct dealer *dealer, pps_problems *problems, struct pps_error *error)
{
    uint64_t ranks = (uint64_t)pps_team_size(dealer->team);
    uint32_t dealt = 0;
    int status = 0;

    /* After a failure nothing more is dealt, but the answers that are under way are taken. */
    for (uint32_t file = 0;; file++) {
        while (status == 0 && dealt < dealer->plan.end && dealt < file + ranks)
            deal(dealer, dealt++);
        if (file == dealt)
            return status;
        if (server_of(dealer, file) == 0) {
            write_request(dealer, file);
            answer_request(dealer);
        } else {
            pps_team_receive(dealer->team, server_of(dealer, file), &dealer->answer);
        }
        if (status == 0)
            status = consume(dealer, file, problems, error);
    }
}

int pps_engine_stream(const struct pps_team *team, const char *const *paths, size_t path_count,
                      const struct pps_options *options, const struct pps_stream *stream,
                      pps_problems *problems, struct pps_error *error)
{
    struct dealer dealer = {.team = team, .stream = stream};
    int status = 0;

    if (pps_team_rank(team) == 0) {
        status = pps_plan_discover(&dealer.plan, paths, path_count, options, problems, error);
        if (status == 0)
            status = deal_all(&dealer, problems, error);
        if (status == 0 && dealer.consumed == 0)
            status = pps_error_set(error, "no usable input");
        for (int rank = 1; rank < pps_team_size(team); rank++)
            pps_team_send(team, rank, &(struct pps_buffer){0});
    } else {
        serve(&dealer);
    }
    pps_plan_free(&dealer.plan);
    pps_buffer_free(&dealer.request);
    pps_buffer_free(&dealer.answer);
    pps_buffer_free(&dealer.content);
    pps_buffer_free(&dealer.path);
    return pps_team_agree(team, status, error);
}
