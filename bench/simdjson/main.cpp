// Answers one of two questions about the cdn set with simdjson's On-Demand parser, on AVX2 and on all cores.
// It knows the order of the keys, and does not validate the values that it skips.
#include <fcntl.h>
#include <simdjson.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

namespace {

constexpr size_t block_size = 256 << 10;  // stays in a core's own cache
constexpr size_t longest_row = 4 << 10;

struct Group {
  std::string pop;
  uint64_t count = 0;
  double sum = 0;
};

struct alignas(64) Totals {
  uint64_t count = 0;
  std::vector<Group> groups;  // so few that a search beats a hash

  Group& group(std::string_view pop) {
    for (Group& g : groups) {
      if (g.pop == pop) return g;
    }
    return groups.emplace_back(Group{std::string(pop)});
  }
};

[[noreturn]] void fail(const char* message) {
  std::fprintf(stderr, "simdjson: %s\n", message);
  std::_Exit(1);
}

// Returns the rows that begin after a block's first byte, up to the next block's first byte.
std::string_view read_rows(int file, size_t offset, std::vector<char>& buffer) {
  ssize_t size = pread(file, buffer.data(), block_size + longest_row, offset);
  if (size < 0) fail("cannot read the file");
  std::string_view text(buffer.data(), size);
  size_t end = text.find('\n', block_size);
  if (end != text.npos) {
    text = text.substr(0, end + 1);
  } else if (text.size() == block_size + longest_row) {
    fail("a row is too long");
  }
  return offset == 0 ? text : text.substr(text.find('\n') + 1);
}

void scan(int file, size_t size, bool grouped, std::atomic<size_t>& next, Totals& totals) {
  std::vector<char> buffer(block_size + longest_row + simdjson::SIMDJSON_PADDING);
  simdjson::ondemand::parser parser;
#ifdef SIMDJSON_THREADS_ENABLED
  parser.threaded = false;  // each core has a parser already
#endif
  for (size_t offset; (offset = next.fetch_add(block_size)) < size;) {
    std::string_view text = read_rows(file, offset, buffer);
    if (text.empty()) continue;
    simdjson::ondemand::document_stream rows = parser.iterate_many(text.data(), text.size(), block_size + longest_row);
    for (auto document : rows) {
      simdjson::ondemand::object row = document.get_object();
      if (grouped) {
        Group& g = totals.group(row.find_field("pop"));
        g.count++;
        g.sum += double(row.find_field("ttfb_ms"));
      } else if (int64_t(row.find_field("status")) >= 500 && double(row.find_field("ttfb_ms")) > 250) {
        totals.count++;
      }
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  std::string_view question = argc == 3 ? argv[1] : "";
  if (question != "numeric" && question != "group") fail("usage: simdjson numeric|group FILE");
  auto avx2 = simdjson::get_available_implementations()["haswell"];
  if (!avx2 || !avx2->supported_by_runtime_system()) fail("this processor has no AVX2");
  simdjson::get_active_implementation() = avx2;

  int file = open(argv[2], O_RDONLY);
  struct stat status;
  if (file < 0 || fstat(file, &status) != 0) fail("cannot open the file");

  bool grouped = question == "group";
  std::atomic<size_t> next = 0;
  std::vector<Totals> parts(std::max(1u, std::thread::hardware_concurrency()));
  std::vector<std::thread> threads;
  for (Totals& part : parts) {
    threads.emplace_back(scan, file, status.st_size, grouped, std::ref(next), std::ref(part));
  }
  for (std::thread& thread : threads) thread.join();

  Totals all;
  for (const Totals& part : parts) {
    all.count += part.count;
    for (const Group& g : part.groups) {
      Group& merged = all.group(g.pop);
      merged.count += g.count;
      merged.sum += g.sum;
    }
  }
  if (!grouped) std::printf("{\"count\":%llu}\n", (unsigned long long)all.count);
  for (const Group& g : all.groups) {
    std::printf("{\"key\":\"%s\",\"count\":%llu,\"avg\":%.17g}\n", g.pop.c_str(), (unsigned long long)g.count, g.sum / g.count);
  }
}
