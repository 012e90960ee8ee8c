#include "engine/launch.h"

#include "base/array.h"
#include "engine/team_mpi.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The value of the first variable that is set, or `otherwise`. */
static long first_number(const char *const *names, size_t count, long otherwise)
{
    for (size_t i = 0; i < count; i++) {
        const char *value = getenv(names[i]);

        if (value)
            return strtol(value, NULL, 10);
    }
    return otherwise;
}

/* MPI's own variables come first: under mpirun inside Slurm, the step's describe its daemons. */
static long launched_tasks(void)
{
    static const char *const names[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "FLUX_JOB_SIZE",
                                        "JSM_NAMESPACE_SIZE", "SLURM_STEP_NUM_TASKS"};

    return first_number(names, PPS_COUNT(names), 0);
}

static bool has_process_manager(void)
{
    /* SLURM_PROCID and SLURM_NTASKS prove nothing: a batch script has them with no launcher. */
    static const char *const names[] = {
        "OMPI_COMM_WORLD_SIZE", "PMIX_RANK",      "PMI_RANK",          "PMI_PORT",
        "PALS_RANKID",          "FLUX_TASK_RANK", "JSM_NAMESPACE_RANK"};

    for (size_t i = 0; i < PPS_COUNT(names); i++)
        if (getenv(names[i]))
            return true;
    return false;
}

bool pps_launch_detected(void)
{
    return has_process_manager() || launched_tasks() > 1;
}

/* As under srun --mpi=none, where Open MPI 4 aborts inside MPI_Init, too early for us to say why.
 * Other MPIs may still join such tasks, through Slurm's own PMI library. */
static bool cannot_be_joined(long tasks)
{
#ifdef OPEN_MPI
    return tasks > 1 && !has_process_manager();
#else
    (void)tasks;
    return false;
#endif
}

static int refuse_unjoined(long tasks, struct pps_error *error)
{
    return pps_error_set(error,
                         "the launcher started %ld tasks, but MPI did not join them, so each would "
                         "write the same output. Use srun --mpi=pmix, or the mpirun of the MPI "
                         "that parprofsum was built with",
                         tasks);
}

long pps_launch_rank(void)
{
    static const char *const names[] = {"OMPI_COMM_WORLD_RANK", "PMI_RANK",           "PMIX_RANK",
                                        "FLUX_TASK_RANK",       "JSM_NAMESPACE_RANK", "PALS_RANKID",
                                        "SLURM_PROCID"};

    return first_number(names, PPS_COUNT(names), 0);
}

/* MPICH takes standard output's buffer away. Each token would then be a system call, and the cause
 * of a failed one would be gone by the time of the flush. */
static void start_mpi(void)
{
    static char buffer[BUFSIZ];
    int threading;

    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &threading);
    (void)setvbuf(stdout, buffer, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF, sizeof buffer);
}

int pps_launch_start(bool force_mpi, const struct pps_team **team, struct pps_error *error)
{
    /* Asked first, since MPI_Init may set such variables itself. */
    long tasks = launched_tasks();
    struct pps_team *world;
    int size;

    *team = pps_team_alone();
    if (!force_mpi && !pps_launch_detected())
        return 0;
    if (!force_mpi && cannot_be_joined(tasks))
        return refuse_unjoined(tasks, error);
    start_mpi();
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size == 1 && tasks > 1) {
        (void)refuse_unjoined(tasks, error);
    } else if (pps_team_create(MPI_COMM_WORLD, &world, error) == 0) {
        *team = world;
        return 0;
    }
    MPI_Finalize();
    return -1;
}

void pps_launch_finish(const struct pps_team *team)
{
    if (team == pps_team_alone())
        return;
    /* A launcher may end all tasks once one exits, so none leaves before rank 0 has written. */
    MPI_Barrier(team->comm);
    pps_team_destroy((struct pps_team *)team);
    MPI_Finalize();
}
