// The worker of an MPI library.

#include <dlfcn.h>
#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

#include "entry/worker_main.hpp"
#include "mpi/control_channel.hpp"
#include "mpi/features.hpp"
#include "mpi/gpu_support.hpp"
#include "mpi/kernels.hpp"
#include "mpi/variables.hpp"
#include "protocol/job.hpp"

#if HOPMARK_IS_SIMULATED
#include <simgrid/actor.h>
#include <simgrid/host.h>
#include <xbt/config.h>
#endif

namespace hopmark::mpi {
namespace {

void require_simulable(const Case& which) {
  const std::string& name = which.benchmark;
  if (name == "p2p.threads" || name.ends_with(".overlap") || name == "p2p.matching" ||
      name == "rma.pingpong") {
    throw Unsupported(
        "the simulation does not model the time of threads, computing, matching or polling");
  }
  if (name == "mpi.startup")
    throw Unsupported("the simulation does not model the time of starting");
  if (which.has(axis::method("neighbor")))
    throw Unsupported("the simulator has no neighbourhood collectives");
  if (find_benchmark(name)->burst(which) > 256) {
    throw Unsupported("the simulator takes too long over more than 256 operations at once");
  }
}

class MpiLibrary final : public Library {
 public:
  explicit MpiLibrary(bool with_threads) {
    int provided = 0;
    const double start = steady_seconds();
    if (with_threads) {
      MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &provided);
    } else {
      MPI_Init(nullptr, nullptr);
    }
    startup_s_ = steady_seconds() - start;
    world_ = std::make_unique<MpiTeam>(MPI_COMM_WORLD);
  }
  ~MpiLibrary() override {
    world_.reset();
    MPI_Finalize();
  }

  [[nodiscard]] std::string version() const override {
    std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
    int length = 0;
    MPI_Get_library_version(text.data(), &length);
    return text.data();
  }

  [[nodiscard]] double startup_s() const override { return startup_s_; }

  [[nodiscard]] const void* code_address() const override {
    return dlsym(RTLD_DEFAULT, "PMPI_Get_library_version");
  }

#if HOPMARK_IS_SIMULATED
  [[nodiscard]] std::optional<Simulation> simulation() const override {
    std::array<char, MPI_MAX_PROCESSOR_NAME> name{};
    int length = 0;
    MPI_Get_processor_name(name.data(), &length);
    return Simulation{MPI_Wtime, sg_actor_sleep_for, name.data(),
                      sg_cfg_get_boolean("smpi/simulate-computation") == 0};
  }
#endif

  [[nodiscard]] std::string why_no_gpu_memory() const override {
    return why_not_gpu_aware(version());
  }
  Team& world() override { return *world_; }
  ControlChannel& control() override { return control_; }

  // A split would have each rank hear from all others.
  std::unique_ptr<Team> team_of(const Members& members) override {
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): MPI takes them so
    int ranges[][3] = {{0, members.front - 1, 1}, {members.back_start, members.last(), 1}};
    Group all;
    Group chosen;
    MPI_Comm_group(MPI_COMM_WORLD, all.address());
    MPI_Group_range_incl(all.get(), members.back > 0 ? 2 : 1, ranges, chosen.address());
    MPI_Comm made = MPI_COMM_NULL;
    MPI_Comm_create(MPI_COMM_WORLD, chosen.get(), &made);
    return made != MPI_COMM_NULL ? std::make_unique<MpiTeam>(Communicator(made)) : nullptr;
  }

  void rest() override {
    MPI_Request request = MPI_REQUEST_NULL;
    PMPI_Ibarrier(MPI_COMM_WORLD, &request);
    await_idly(request);
  }

  std::unique_ptr<Kernel> make_kernel(const KernelInputs<Team>& inputs) override {
    if (HOPMARK_IS_SIMULATED != 0) require_simulable(inputs.which);
    require_call_for_gpu(inputs.which);
    if (inputs.which.benchmark == "mpi.startup" && inputs.team.size() < world_->size()) {
      throw Unsupported("all ranks start together. Choose their number with -n");
    }
    return kernels.at(inputs.which.benchmark)(own(inputs));
  }

  std::unique_ptr<ProbeKernel> make_probe(const KernelInputs<Team>& inputs) override {
    return make_p2p_probe(own(inputs));
  }

 private:
  static MpiInputs own(const KernelInputs<Team>& inputs) {
    return {inputs.which,           dynamic_cast<MpiTeam&>(inputs.team),
            inputs.memory,          inputs.cache_bytes,
            inputs.may_share_cores, inputs.like_peers};
  }

  std::unique_ptr<MpiTeam> world_;
  MpiControlChannel control_;
  double startup_s_ = 0;
};

}  // namespace
}  // namespace hopmark::mpi

int main(int argc, char** argv) {
  if (argc == 2 && argv[1] == hopmark::variables_option)
    return hopmark::mpi::print_tuning_variables();
#if HOPMARK_IS_SIMULATED
  if (argc == 2 && argv[1] == hopmark::hosts_option) {
    const std::unique_ptr<sg_host_t, void (*)(void*)> hosts(sg_host_list(), std::free);
    for (std::size_t index = 0; index < sg_host_count(); ++index)
      std::printf("%s %s\n", argv[1], sg_host_get_name(hosts.get()[index]));
    return 0;
  }
#endif
  return hopmark::worker_main({argv, argv + argc}, hopmark::mpi_api, [](bool with_threads) {
    return std::make_unique<hopmark::mpi::MpiLibrary>(with_threads);
  });
}
