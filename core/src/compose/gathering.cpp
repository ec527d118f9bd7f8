#include <creel/detail/gathering.hpp>

namespace creel::detail {

Gathering::Gathering(Needs needs, std::size_t inputs) : awaited_(inputs), needs_(needs) {
  inputs_.reserve(inputs);
}

Gathering::~Gathering() {
  for (const Input& input : inputs_) input.state->release_consumer();
}

void Gathering::start(FutureState& result) noexcept {
  result_ = &result;
  holds_.store(inputs_.empty() ? 2 : 3, sync::relaxed);
  if (inputs_.empty()) return decide(nullptr);
  for (Input& input : inputs_) {
    if (!input.state->attach(input)) input.fire();
  }
}

void Gathering::arrive(FutureState& input) noexcept {
  if (input.succeeded() == (needs_ == Needs::any)) decide(&input);
  // Release, then acquire: every input's outcome, to the last arrival.
  if (awaited_.fetch_sub(1, sync::release) != 1) return;
  static_cast<void>(awaited_.load(sync::acquire));
  decide(&input);
  release();
}

void Gathering::decide(FutureState* decider) noexcept {
  if (decided_.exchange(true, sync::relaxed)) return;
  if (result_->claim() != FutureState::Claim::open) return result_->release_producer();
  decider_ = decider;
  if (decider == nullptr || decider->succeeded()) {
    result_->run();
    return result_->finish(result_->publish());
  }
  result_->fail_as(*decider);
  result_->complete();
}

// An input may be the result of another gathering, and so on without limit.
void Gathering::close() noexcept { trigger(); }

void Gathering::fire() noexcept {
  if (needs_ == Needs::any || decider_ == nullptr) {
    // From the back, so that a task that stops does not make way for one that is about to be cancelled.
    for (std::size_t i = size(); i-- > 0;) static_cast<void>(input(i).cancel());
  }
  release();
}

void Gathering::release() noexcept {
  // Release, then acquire: every use of the inputs comes before they are freed.
  if (holds_.fetch_sub(1, sync::release) != 1) return;
  static_cast<void>(holds_.load(sync::acquire));
  delete this;
}

}  // namespace creel::detail
