#include "runtime/post.hpp"

#include <algorithm>
#include <utility>

namespace stance::runtime {
namespace {

bool arrives_before(const Post::Message& first, const Post::Message& second) {
  return first.due != second.due ? first.due < second.due : first.order < second.order;
}

}  // namespace

/// Joins two heaps, either of which may be empty.
std::uint32_t Post::meld(std::uint32_t first, std::uint32_t second) {
  if (first == no_index || second == no_index) {
    return first == no_index ? second : first;
  }
  if (arrives_before(messages_[second], messages_[first])) {
    std::swap(first, second);
  }
  Message& below = messages_[second];
  below.before = first;
  below.sibling = std::exchange(messages_[first].child, second);
  if (below.sibling != no_index) {
    messages_[below.sibling].before = second;
  }
  return first;
}

std::uint32_t Post::meld_children(std::uint32_t parent) {
  std::uint32_t pairs = no_index;
  for (std::uint32_t next = messages_[parent].child; next != no_index;) {
    const std::uint32_t first = next;
    const std::uint32_t second = messages_[first].sibling;
    next = second != no_index ? messages_[second].sibling : no_index;
    const std::uint32_t pair = meld(first, second);
    messages_[pair].sibling = std::exchange(pairs, pair);
  }
  std::uint32_t top = no_index;
  while (pairs != no_index) {
    const std::uint32_t pair = pairs;
    pairs = messages_[pair].sibling;
    top = meld(top, pair);
  }
  return top;
}

void Post::add(Row to, const Event& event, Flicks due, Row canceller) {
  if (free_.empty()) {
    free_.push_back(static_cast<std::uint32_t>(messages_.size()));
    messages_.emplace_back();
  }
  const std::uint32_t index = free_.back();
  free_.pop_back();
  Message& message = messages_[index];
  message.due = due;
  message.order = next_order_++;
  message.child = no_index;
  message.to = to.slot();
  message.event = event;
  message.listed = static_cast<bool>(canceller);
  if (canceller) {
    message.previous_sent = no_index;
    message.next_sent = std::exchange(canceller.entry().sent, index);
    if (message.next_sent != no_index) {
      messages_[message.next_sent].previous_sent = index;
    }
  }
  std::uint32_t& inbox = to.entry().inbox;
  inbox = meld(inbox, index);
}

void Post::unlist(std::uint32_t index) {
  Message& message = messages_[index];
  message.listed = false;
  if (message.next_sent != no_index) {
    messages_[message.next_sent].previous_sent = message.previous_sent;
  }
  if (message.previous_sent != no_index) {
    messages_[message.previous_sent].next_sent = message.next_sent;
  } else {
    directory_->row_in(detail::to_entity(message.event.sender).index).entry().sent = message.next_sent;
  }
}

void Post::remove(Row row, std::uint32_t index) {
  Message& message = messages_[index];
  std::uint32_t& inbox = row.entry().inbox;
  if (index == inbox) {
    inbox = no_index;
  } else {
    Message& before = messages_[message.before];
    (before.child == index ? before.child : before.sibling) = message.sibling;
    if (message.sibling != no_index) {
      messages_[message.sibling].before = message.before;
    }
  }
  inbox = meld(inbox, meld_children(index));
  if (message.listed) {
    unlist(index);
  }
  message.to = no_index;
  free_.push_back(index);
}

std::size_t Post::remove_all(Row row) {
  std::size_t count = 0;
  for (; first(row) != nullptr; ++count) {
    remove_first(row);
  }
  return count;
}

std::size_t Post::cancel(Row sender, const std::function<bool(const Message&)>& is_wanted) {
  std::size_t count = 0;
  for (std::uint32_t next = sender.entry().sent; next != no_index;) {
    const std::uint32_t index = next;
    next = messages_[index].next_sent;
    if (is_wanted(messages_[index])) {
      remove(directory_->row_in(messages_[index].to), index);
      ++count;
    }
  }
  return count;
}

void Post::forget_sender(Row sender) {
  while (sender.chunk->agenda && sender.entry().sent != no_index) {
    unlist(sender.entry().sent);
  }
}

std::vector<const Post::Message*> Post::list(Row row) const {
  std::vector<const Message*> found;
  if (const Message* top = first(row)) {
    found.push_back(top);
  }
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (std::uint32_t child = found[next]->child; child != no_index; child = messages_[child].sibling) {
      found.push_back(&messages_[child]);
    }
  }
  std::sort(found.begin(), found.end(), [](const Message* a, const Message* b) { return arrives_before(*a, *b); });
  return found;
}

}  // namespace stance::runtime
