#include "oracle/subject.hpp"

#include <sstream>
#include <stdexcept>
#include <utility>

namespace creel::oracle {

void Subject::Held::run() {
  if (!this_task::worker_index()) {
    fate = Fate::caller_ran;
    return;
  }
  fate = Fate::running;
  const bool throws = throws_when_released.get_future().get();
  fate = this_task::stop_token().stop_requested() ? Fate::done_after_stop : Fate::done;
  if (throws) throw std::runtime_error("released to throw");
}

std::string Subject::play(const Step& step) {
  unrun_.clear();
  return std::visit([this](const auto& which) { return apply(which); }, step);
}

std::string Subject::apply(const New& step) {
  Options options = step.options;
  options.on_exception = [](const std::exception_ptr& /*counted_as_failed*/) {};
  pool_ = std::make_unique<Executor>(std::move(options));
  tasks_.clear();
  return "ok";
}

std::string Subject::apply(Submit step) {
  const auto note_unrun = [this, number = tasks_.size()](Held* task) {
    if (task->fate != Fate::queued) return;
    task->fate = Fate::never_ran;
    unrun_.append(1, ' ').append(std::to_string(number));
  };
  std::unique_ptr<Held, decltype(note_unrun)> task(&tasks_.emplace_back(), note_unrun);
  try {
    pool_->execute(Priority(step.level), [held = std::move(task)] { held->run(); });
  } catch (const RejectedError& error) {
    return error.reason() == RejectedError::Reason::shut_down ? "shut_down" : "saturated";
  }
  return "ok";
}

std::string Subject::apply(Release step) {
  tasks_.at(step.task).throws_when_released.set_value(step.throws);
  return "ok";
}

std::string Subject::apply(Resize step) {
  pool_->resize(step.core_size, step.max_size);
  return "ok";
}

std::string Subject::apply(Shutdown /*step*/) {
  pool_->shutdown();
  return "ok";
}

std::string Subject::apply(ShutdownNow /*step*/) {
  for (Task& task : pool_->shutdown_now()) task = Task();
  return "unrun" + unrun_;
}

std::vector<Fate> Subject::fates() const {
  std::vector<Fate> all;
  all.reserve(tasks_.size());
  for (const Held& task : tasks_) all.push_back(task.fate);
  return all;
}

std::string Subject::view() const {
  const Stats s = stats();
  std::ostringstream text;
  text << s.state << " core=" << s.core_size << " max=" << s.max_size << " workers=" << s.pool_size
       << " largest=" << s.largest_pool_size << " active=" << s.active << " queued=" << s.queued
       << " accepted=" << s.accepted << " completed=" << s.completed << " failed=" << s.failed
       << " dropped=" << s.dropped << " caller_ran=" << s.caller_ran << " rejected=" << s.rejected
       << " fates=";
  for (const Fate fate : fates()) text << static_cast<char>(fate);
  return text.str();
}

}  // namespace creel::oracle
