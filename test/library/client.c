/* client PATH OUT: summarises alone, without MPI.
 * client PATH OUT PATH OUT: the even ranks take the first pair, and the odd ranks the second. */
#include <parprofsum.h>

#include <inttypes.h>
#include <locale.h>
#include <stdbool.h>

static int64_t integer(const struct parprofsum_summary *summary, size_t region, const char *metric,
                       const char *statistic)
{
    int64_t exact = -1;

    parprofsum_statistic(summary, 0, region, metric, statistic, NULL, &exact);
    return exact;
}

static void print_region(const struct parprofsum_summary *summary, size_t region, FILE *out)
{
    const char *name;
    double max, hidden;

    fputs("region ", out);
    for (size_t level = 0; (name = parprofsum_region_name(summary, 0, region, level)); level++)
        fprintf(out, "/%s", name);
    parprofsum_statistic(summary, 0, region, "time", "max", &max, NULL);
    parprofsum_statistic(summary, 0, region, "PAPI_TOT_CYC", "max", &hidden, NULL);
    fprintf(out, ": calls %" PRId64 ", max %g at %" PRId64 ", instructions %" PRId64,
            integer(summary, region, NULL, "calls"), max,
            integer(summary, region, "time", "max_rank"),
            integer(summary, region, "PAPI_TOT_INS", "sum"));
    fprintf(out, ", ipc %g, hidden %g\n", parprofsum_rate(summary, 0, region, "ipc"), hidden);
}

static void walk(const struct parprofsum_summary *summary, FILE *out)
{
    const char *name, *unit;

    for (size_t i = 0; (name = parprofsum_run_name(summary, i)); i++)
        fprintf(out, "run %s\n", name);
    for (size_t i = 0; (name = parprofsum_metric_name(summary, 0, i, &unit)); i++)
        fprintf(out, "metric %s (%s)\n", name, unit);
    for (size_t i = 0; parprofsum_region_name(summary, 0, i, 0); i++)
        print_region(summary, i, out);
    for (size_t i = 0; (name = parprofsum_problem_file(summary, i, NULL)); i++)
        fprintf(out, "problem %s\n", name);
}

static bool choose(struct parprofsum_options *options)
{
    return options && parprofsum_options_set(options, "region", "solve", NULL) == 0 &&
           parprofsum_options_set(options, "metric", "time", NULL) == 0 &&
           parprofsum_options_set(options, "metric", "PAPI_TOT_INS", NULL) == 0 &&
           parprofsum_options_set(options, "metric", "ipc", NULL) == 0 &&
           parprofsum_options_set(options, "top", "many", NULL) == -1 &&
           parprofsum_options_set(options, "nonsense", NULL, NULL) == -1;
}

static bool serve(MPI_Comm comm, bool is_first, const char *path, const char *out_path)
{
    struct parprofsum_options *options = parprofsum_options_create();
    struct parprofsum_summary *summary;
    char message[PARPROFSUM_MESSAGE_SIZE];
    bool ok = choose(options);
    int status = parprofsum_summarise(comm, &path, 1, options, &summary, message);
    FILE *out = is_first ? fopen(out_path, "w") : NULL;

    if (out) {
        if (status < 0)
            fprintf(out, "failed: %s\n", message);
        walk(summary, out);
        ok &= parprofsum_write(summary, "json", out, message) == status;
        fclose(out);
    } else {
        ok &= !is_first && !summary;
    }
    parprofsum_summary_destroy(summary);
    parprofsum_options_destroy(options);
    return ok;
}

int main(int argc, char **argv)
{
    MPI_Comm half;
    int rank;

    setlocale(LC_NUMERIC, "");
    if (argc != 5)
        return argc == 3 && serve(MPI_COMM_NULL, true, argv[1], argv[2]) ? 0 : 1;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);

    char **pair = rank % 2 == 0 ? argv + 1 : argv + 3;
    bool ok = serve(half, rank < 2, pair[0], pair[1]);

    MPI_Comm_free(&half);
    MPI_Finalize();
    return ok ? 0 : 1;
}
