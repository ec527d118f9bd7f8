#include <creel/executor.hpp>

namespace creel {

Executor::~Executor() {
  pool_->close();
  sync::note_release(pool_.get());
}

}  // namespace creel
