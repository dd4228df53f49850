// Tables of more buffers than a device binds at once, and their growth.
#include <criterion/criterion.h>

#include "tests/gpu/kernel_bench.h"
#include "tests/support/glsl.h"

enum { ROWS = 3, MANY = 200, CHAIN_STEP = 3, CHAIN_LINKS = KERNEL_MAX_BUFFERS - 1 };

static Status status;

static uint32_t *words_of(const KernelBench *bench, uint32_t buffer) {
  return buffer_table_host(&bench->table, buffer);
}

// The kernel declares every buffer. It adds each of a chain of them to the next.
static Bytes compile_chain(uint32_t first) {
  Bytes text = {0};
  bytes_print(&text, "#version 460\n");
  for (uint32_t row = 0; row < MANY; row++) {
    bytes_print(&text, "layout(binding = %u) buffer B%u { uint b%u[]; };\n", row, row, row);
  }
  bytes_print(&text, "layout(push_constant) uniform Constants { uint at; };\nvoid main() {\n");
  for (uint32_t link = 0, row = first; link < CHAIN_LINKS; link++, row += CHAIN_STEP) {
    bytes_print(&text, "b%u[at] += b%u[at];\n", row + CHAIN_STEP, row);
  }
  bytes_print(&text, "}\n");
  Bytes code = glsl_compile(&text);
  bytes_free(&text);
  return code;
}

// Two kernels of 32 buffers each, the second of which continues the chain of the first. With ones
// everywhere, the nth buffer of the chain ends at n.
static void check_chain(KernelBench *bench, Program *program, uint32_t at) {
  for (uint32_t row = 0; row < MANY; row++) {
    words_of(bench, row)[at] = 1;
  }
  kernel_bench_run(bench, program, &at);
  for (uint32_t row = 0; row < MANY; row++) {
    bool is_in_chain = row % CHAIN_STEP == 0 && row / CHAIN_STEP <= 2 * CHAIN_LINKS;
    cr_assert_eq(words_of(bench, row)[at], is_in_chain ? row / CHAIN_STEP + 1 : 1, "row %u", row);
  }
}

static void check_many_buffers(BufferAccess access) {
  static ArrayDef arrays[MANY];
  for (uint32_t row = 0; row < MANY; row++) {
    arrays[row] = (ArrayDef){row, .rows = 1, sizeof(uint32_t), MEMORY_HOST};
  }
  KernelBench bench;
  if (!kernel_bench_init(&bench, access, &(BufferTableDef){"the test", arrays, MANY, MANY, 1},
                         &(uint64_t){4})) {
    kernel_bench_deinit(&bench);
    cr_skip_test("only a processor may read through texels");
  }
  Bytes codes[] = {compile_chain(0), compile_chain(CHAIN_LINKS * CHAIN_STEP)};
  const Spirv first = kernel_bench_code(&codes[0]);
  const Spirv second = kernel_bench_code(&codes[1]);
  Program program;
  ProgramDef def = {&bench.table, sizeof(uint32_t), (const Spirv *[]){&first, &second}, 2};
  cr_assert(program_init(&program, &def, &status), "%s", status.message);
  check_chain(&bench, &program, 3);
  for (uint32_t row = 0; row < MANY; row++) {
    bool is_written = row % CHAIN_STEP == 0 && row > 0 && row <= CHAIN_LINKS * CHAIN_STEP;
    cr_assert_eq(program_writes(&program, 0, row), is_written, "row %u", row);
  }

  // A replaced kernel is not rewritten, so with pointers the two kernels have different sets.
  cr_assert(program_replace_kernel(&program, 0, &first, &status), "%s", status.message);
  cr_assert(buffer_table_grow(&bench.table, &(uint64_t){1000}, &bench.commands, &status));
  program_rebind(&program);
  check_chain(&bench, &program, 999);

  program_deinit(&program);
  bytes_free(&codes[0]);
  bytes_free(&codes[1]);
  kernel_bench_deinit(&bench);
}

Test(buffer_table, plain_kernels_reach_200_buffers) { check_many_buffers(ACCESS_PLAIN); }

Test(buffer_table, texel_kernels_reach_200_buffers) { check_many_buffers(ACCESS_TEXELS); }

Test(buffer_table, pointer_kernels_reach_200_buffers) { check_many_buffers(ACCESS_POINTERS); }

Test(buffer_table, lazy_kernels_reach_200_buffers) {
  setenv("JOUNCE_TEST_LAZY_PIPELINES", "1", 1);
  check_many_buffers(ACCESS_BEST);
}

enum { LASTING, SCRATCH, BUFFERS };
enum { POOL, OWNER, ALIAS, CAPACITIES };

static const ArrayDef growing_arrays[] = {
    {LASTING, POOL, ROWS, sizeof(uint32_t), MEMORY_DEVICE, .has_mirror = true, .is_lasting = true},
    {SCRATCH, OWNER, 1, .entry_bytes = 8},
    {SCRATCH, ALIAS, 1, .entry_bytes = 20}};

static void init_growing(KernelBench *bench, const uint64_t *capacities) {
  BufferTableDef def = {"the test", growing_arrays, COUNT_OF(growing_arrays), BUFFERS, CAPACITIES};
  kernel_bench_init(bench, ACCESS_BEST, &def, capacities);
}

static bool grow(KernelBench *bench, uint64_t pool, uint64_t owner, uint64_t alias) {
  return buffer_table_grow(&bench->table, (uint64_t[]){pool, owner, alias}, &bench->commands,
                           &status);
}

static void transfer(KernelBench *bench, bool uploads) {
  cr_assert(command_buffer_begin(&bench->commands, &status));
  command_buffer_barrier(&bench->commands, 0);
  (uploads ? buffer_table_upload : buffer_table_download)(
      &bench->table, &bench->commands, LASTING, 0, bench->table.buffers[LASTING].buffer.size);
  cr_assert(command_buffer_finish(&bench->commands, &status));
}

static uint32_t value_at(uint32_t row, uint32_t entry) { return 1000 * (row + 1) + entry; }

static void check_rows(const KernelBench *bench, uint32_t filled, uint32_t capacity) {
  for (uint32_t i = 0; i < ROWS * capacity; i++) {
    cr_assert_eq(words_of(bench, LASTING)[i],
                 i % capacity < filled ? value_at(i / capacity, i % capacity) : 0, "word %u", i);
  }
}

Test(buffer_table, a_lasting_buffer_and_its_mirror_keep_their_rows_at_the_new_stride) {
  enum { BEFORE = 5, AFTER = 17 };
  KernelBench bench;
  init_growing(&bench, (uint64_t[]){0, 0, 0});
  cr_assert(grow(&bench, BEFORE, 0, 0));
  for (uint32_t i = 0; i < ROWS * BEFORE; i++) {
    words_of(&bench, LASTING)[i] = value_at(i / BEFORE, i % BEFORE);
  }
  transfer(&bench, true);
  cr_assert(grow(&bench, AFTER, 0, 0));
  check_rows(&bench, BEFORE, AFTER);
  memset(words_of(&bench, LASTING), 0xff, sizeof(uint32_t[ROWS][AFTER]));
  transfer(&bench, false);
  check_rows(&bench, BEFORE, AFTER);
  kernel_bench_deinit(&bench);
}

Test(buffer_table, shared_memory_fits_its_largest_array_and_never_shrinks) {
  KernelBench bench;
  init_growing(&bench, (uint64_t[]){1, 10, 1});
  const Buffer *shared = &bench.table.buffers[SCRATCH].buffer;
  cr_assert_eq(shared->size, 10ULL * 8);
  cr_assert(grow(&bench, 0, 0, 4));
  cr_assert_eq(bench.table.generation, 0);
  cr_assert(grow(&bench, 0, 0, 5));
  cr_assert_eq(shared->size, 5ULL * 20);
  cr_assert_eq(bench.table.generation, 1);
  cr_assert_eq(bench.table.capacities[OWNER], 10);
  kernel_bench_deinit(&bench);
}

Test(buffer_table, growth_that_fails_changes_nothing) {
  KernelBench bench;
  init_growing(&bench, (uint64_t[]){2, 2, 2});
  VkBuffer before = bench.table.buffers[LASTING].buffer.handle;
  cr_assert_not(grow(&bench, 100, bench.device.limits.maxStorageBufferRange / 8 + 1, 2));
  cr_assert_eq(status.code, STATUS_TOO_LARGE);
  cr_assert_eq(bench.table.buffers[LASTING].buffer.handle, before);
  cr_assert_eq(bench.table.capacities[POOL], 2);
  cr_assert_eq(bench.table.generation, 0);
  kernel_bench_deinit(&bench);
}
