#include "support/checks.hpp"

#include <sstream>
#include <stdexcept>

#include "support/steering.hpp"

namespace creel::test {

testing::AssertionResult shows(const Executor& pool, const std::string& fields) {
  const std::string stats = ' ' + testing::PrintToString(pool.stats()) + ' ';
  std::istringstream words(fields);
  for (std::string word; words >> word;) {
    if (!stats.contains(' ' + word + ' ')) {
      return testing::AssertionFailure() << "no " << word << " in" << stats;
    }
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult comes_to(const Executor& pool, const std::string& fields) {
  testing::AssertionResult last = testing::AssertionFailure();
  static_cast<void>(eventually([&] { return static_cast<bool>(last = shows(pool, fields)); }));
  return last;
}

testing::AssertionResult is_rejected(RejectedError::Reason reason, const std::function<void()>& call) {
  try {
    call();
  } catch (const RejectedError& error) {
    return testing::AssertionResult(error.reason() == reason) << error.what();
  }
  return testing::AssertionFailure() << "nothing was rejected";
}

void boom() { throw std::runtime_error("boom"); }

void Log::add(const std::string& word) {
  const std::lock_guard lock(mutex_);
  if (!text_.empty()) text_ += ' ';
  text_ += word;
}

std::string Log::text() const {
  const std::lock_guard lock(mutex_);
  return text_;
}

std::function<void()> Log::task(std::string word) {
  return [this, word = std::move(word)] { add(word); };
}

std::function<void(std::exception_ptr)> Log::handler() {
  return [this](const std::exception_ptr& error) {
    add(message_of<std::exception>([&error] { std::rethrow_exception(error); }));
  };
}

testing::AssertionResult Fates::one_each() const {
  for (std::size_t i = 0; i < counts_.size(); ++i) {
    if (counts_[i].fates != 1 || counts_[i].destructions != 1) {
      return testing::AssertionFailure() << "item " << i << " had " << counts_[i].fates << " fates and "
                                         << counts_[i].destructions << " destructions";
    }
  }
  return testing::AssertionSuccess();
}

std::shared_ptr<void> on_destruction(std::function<void()> action) {
  return {nullptr, [action = std::move(action)](void* /*null*/) { action(); }};
}

}  // namespace creel::test
