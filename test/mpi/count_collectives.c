/* Linked into the command, this counts its collectives through MPI's profiling interface. */
#include <mpi.h>
#include <stdio.h>

static int collectives;

#define COUNTED(name, parameters, arguments)                                                       \
    int MPI_##name parameters                                                                      \
    {                                                                                              \
        collectives++;                                                                             \
        return PMPI_##name arguments;                                                              \
    }

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI has its own names */
COUNTED(Barrier, (MPI_Comm comm), (comm))
COUNTED(Comm_dup, (MPI_Comm comm, MPI_Comm *copy), (comm, copy))
COUNTED(Bcast, (void *data, int count, MPI_Datatype type, int root, MPI_Comm comm),
        (data, count, type, root, comm))
COUNTED(Reduce,
        (const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, int root,
         MPI_Comm comm),
        (in, out, count, type, op, root, comm))
COUNTED(Allreduce,
        (const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm),
        (in, out, count, type, op, comm))
COUNTED(Scan, (const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm),
        (in, out, count, type, op, comm))
COUNTED(Gather,
        (const void *in, int sent, MPI_Datatype in_type, void *out, int count, MPI_Datatype type,
         int root, MPI_Comm comm),
        (in, sent, in_type, out, count, type, root, comm))
COUNTED(Scatter,
        (const void *in, int sent, MPI_Datatype in_type, void *out, int count, MPI_Datatype type,
         int root, MPI_Comm comm),
        (in, sent, in_type, out, count, type, root, comm))
COUNTED(Gatherv,
        (const void *in, int sent, MPI_Datatype in_type, void *out, const int counts[],
         const int starts[], MPI_Datatype type, int root, MPI_Comm comm),
        (in, sent, in_type, out, counts, starts, type, root, comm))
COUNTED(Scatterv,
        (const void *in, const int counts[], const int starts[], MPI_Datatype in_type, void *out,
         int count, MPI_Datatype type, int root, MPI_Comm comm),
        (in, counts, starts, in_type, out, count, type, root, comm))
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

int MPI_Finalize(void)
{
    fprintf(stderr, "collectives: %d\n", collectives);
    return PMPI_Finalize();
}
