// Random kernels under each way of reaching buffers, against the same steps taken on plain arrays.
#include <criterion/criterion.h>

#include "common/base/memory.h"
#include "gpu/kernels.h"
#include "gpu/vulkan/access/access.h"
#include "tests/gpu/kernel_bench.h"
#include "tests/support/glsl.h"
#include "tests/support/random.h"

enum { BUFFERS = 3, RECORDS = 4, MOST_WORDS = 16, KERNELS = 4, STEPS = 40, INDICES = 3 };

// The records are 16, 14 and 13 words long, so their members have every alignment.
static const uint32_t strides[BUFFERS] = {16, 14, 13};
static const char head[] =
    "#version 460\n"
    "#extension GL_EXT_scalar_block_layout : require\n"
    "#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require\n"
    "struct Core { uint one; uvec3 three; uvec2 two; uvec4 four; uint list[2]; };\n"
    "struct R0 { Core core; uint64_t wide; uvec2 rest; };\n"
    "struct R1 { Core core; uint64_t wide; };\n"
    "struct R2 { Core core; uint rest; };\n"
    "layout(binding = 0, scalar) restrict buffer B0 { R0 b0[]; };\n"
    "layout(binding = 1, scalar) restrict coherent buffer B1 { R1 b1[]; };\n"
    "layout(binding = 2, scalar) restrict buffer B2 { R2 b2[]; };\n"
    "layout(push_constant, scalar) uniform Constants { uint indices[3]; };\n"
    "void main() {\n"
    "uint i0 = indices[0], i1 = indices[1], i2 = indices[2];\n";

// Each has an amount to add to its first word. Only the first two buffers have the last.
static const struct {
  const char *name;
  const char *plus;
  uint32_t first;
  uint32_t words;
} members[] = {{"core.one", "+ 1u", 0, 1},
               {"core.three", "+ uvec3(1, 0, 0)", 1, 3},
               {"core.two", "+ uvec2(1, 0)", 4, 2},
               {"core.four", "+ uvec4(1, 0, 0, 0)", 6, 4},
               {"core.list[1]", "+ 1u", 11, 1},
               {"core.list[i2 & 1]", "+ 1u", 10, 1},
               {"core", "", 0, 12},
               {"wide", "+ 1ul", 12, 2}};

typedef struct Memories {
  uint32_t words[BUFFERS][RECORDS * MOST_WORDS];
} Memories;

static uint32_t below(Random *random, uint32_t end) {
  return (uint32_t)nrand48(random->state) % end;
}

// Writes one statement, and carries it out.
static void add_step(Bytes *text, Random *random, const uint32_t *indices, Memories *memories) {
  uint32_t member = below(random, COUNT_OF(members));
  uint32_t buffers = member + 1 < COUNT_OF(members) ? BUFFERS : 2;
  uint32_t first = members[member].first + (member == 5 ? indices[2] & 1U : 0);
  char places[2][64];
  uint32_t *words[2];
  for (size_t side = 0; side < 2; side++) {
    uint32_t buffer = below(random, buffers);
    uint32_t index = below(random, INDICES + 1);
    snprintf(places[side], sizeof places[side], "b%u[%s%u].%s", buffer, index < INDICES ? "i" : "",
             index, members[member].name);
    uint32_t record = index < INDICES ? indices[index] : index;
    words[side] = &memories->words[buffer][record * strides[buffer] + first];
  }
  uint32_t kind = below(random, 8);
  if (kind == 0) {
    bytes_print(text, "if (i0 != i1) ");
  }
  if (kind == 1 && members[member].words == 1) {
    bytes_print(text, "atomicAdd(%s, %s);\n", places[0], places[1]);
    *words[0] += *words[1];
    return;
  }
  bytes_print(text, "%s = %s %s;\n", places[0], places[1], members[member].plus);
  if (kind != 0 || indices[0] != indices[1]) {
    memmove(words[0], words[1], members[member].words * sizeof(uint32_t));
    *words[0] += members[member].plus[0] != '\0';
  }
}

static bool bench_init(KernelBench *bench, BufferAccess access) {
  static ArrayDef arrays[BUFFERS];
  for (uint32_t i = 0; i < BUFFERS; i++) {
    arrays[i] = (ArrayDef){i, .rows = 1, strides[i] * sizeof(uint32_t), MEMORY_HOST};
  }
  return kernel_bench_init(bench, access,
                           &(BufferTableDef){"the test", arrays, BUFFERS, BUFFERS, 1},
                           &(uint64_t){RECORDS});
}

static const Buffer *buffer_of(const KernelBench *bench, size_t number) {
  return &bench->table.buffers[number].buffer;
}

static void run(KernelBench *bench, const Bytes *text, const uint32_t *indices) {
  Bytes code = glsl_compile(text);
  Spirv kernel = kernel_bench_code(&code);
  ProgramDef def = {&bench->table, INDICES * sizeof *indices, &(const Spirv *){&kernel}, 1};
  Program program;
  Status status;
  cr_assert(program_init(&program, &def, &status), "%s", status.message);
  kernel_bench_run(bench, &program, indices);
  program_deinit(&program);
  bytes_free(&code);
}

static Memories fill(const KernelBench *bench, Random *random) {
  Memories memories;
  for (size_t i = 0; i < BUFFERS; i++) {
    for (size_t word = 0; word < COUNT_OF(memories.words[i]); word++) {
      memories.words[i][word] = below(random, 1U << 20U);
    }
    memcpy(buffer_of(bench, i)->mapped, memories.words[i], buffer_of(bench, i)->size);
  }
  return memories;
}

static void check(const KernelBench *bench, const Memories *expected, const Bytes *text) {
  for (size_t i = 0; i < BUFFERS; i++) {
    cr_assert_arr_eq(buffer_of(bench, i)->mapped, expected->words[i], buffer_of(bench, i)->size,
                     "buffer %zu after %.*s", i, (int)text->size, text->data);
  }
}

static void check_random_kernels(BufferAccess access) {
  KernelBench bench;
  Random random = random_seeded(9);
  bool is_possible = bench_init(&bench, access);
  for (uint32_t kernel = 0; is_possible && kernel < KERNELS; kernel++) {
    // In half of them two indices name one record, which no compiler can know.
    const uint32_t indices[INDICES] = {1, kernel % 2, below(&random, RECORDS)};
    Memories expected = fill(&bench, &random);
    Bytes text = {0};
    bytes_print(&text, "%s", head);
    for (uint32_t step = 0; step < STEPS; step++) {
      add_step(&text, &random, indices, &expected);
    }
    bytes_print(&text, "}\n");
    run(&bench, &text, indices);
    check(&bench, &expected, &text);
    bytes_free(&text);
  }
  kernel_bench_deinit(&bench);
  if (!is_possible) {
    cr_skip_test("only a processor may read through texels");
  }
}

Test(access, plain_kernels_do_what_they_say) { check_random_kernels(ACCESS_PLAIN); }

Test(access, so_do_kernels_that_read_texels) { check_random_kernels(ACCESS_TEXELS); }

Test(access, so_do_kernels_that_use_pointers) { check_random_kernels(ACCESS_POINTERS); }

Test(access, a_pointer_past_its_buffer_harms_nothing) {
  KernelBench bench;
  Random random = random_seeded(10);
  bench_init(&bench, ACCESS_POINTERS);
  Memories expected = fill(&bench, &random);
  Bytes text = {0};
  bytes_print(&text,
              "%s b0[i0].core = b1[i1].core; b2[i2] = b2[i0]; atomicAdd(b1[i0].core.one, 1); }",
              head);
  run(&bench, &text, (const uint32_t[]){UINT32_MAX, 100000000, RECORDS});
  check(&bench, &expected, &text);
  bytes_free(&text);
  kernel_bench_deinit(&bench);
}

// Vulkan lets a robust store past the end land anywhere in its own buffer, but in no other.
Test(access, a_plain_store_past_its_buffer_harms_no_other) {
  KernelBench bench;
  Random random = random_seeded(11);
  bench_init(&bench, ACCESS_PLAIN);
  cr_assert(bench.device.is_robust);
  Memories expected = fill(&bench, &random);
  Bytes text = {0};
  bytes_print(&text, "%s b1[i0].core = b0[i1].core; b1[i1] = b1[i0]; b1[i2].wide = 1ul; }", head);
  run(&bench, &text, (const uint32_t[]){UINT32_MAX, 100000000, RECORDS});
  memcpy(expected.words[1], buffer_of(&bench, 1)->mapped, buffer_of(&bench, 1)->size);
  check(&bench, &expected, &text);
  bytes_free(&text);
  kernel_bench_deinit(&bench);
}

// The validation layers check each module. Without a GPU nothing else would see these.
Test(access, every_kernel_is_still_valid_with_pointers_and_binds_only_the_addresses) {
  const Spirv *const kernels[] = {EACH_KERNEL(KERNEL_CODE) EACH_VOXEL_KERNEL(KERNEL_CODE)};
  KernelBench bench;
  bench_init(&bench, ACCESS_POINTERS);
  for (size_t i = 0; i < COUNT_OF(kernels); i++) {
    KernelBindings bindings = {0};
    cr_assert(bindings_add(&bindings, kernels[i], TABLE_MAX_BUFFERS));
    Bytes renumbered = {0};
    Bytes rewritten = {0};
    Spirv code = bindings_renumber(&bindings, kernels[i], &renumbered);
    code = access_rewrite(ACCESS_POINTERS, &code, &bindings, &rewritten);
    cr_assert(bindings.has_address_table && bindings.count == 0);
    cr_assert(bindings_add(&bindings, &code, ACCESS_ADDRESS_TABLE + 1), "%s", code.name);
    VkPipelineShaderStageCreateInfo stage;
    Status status;
    cr_assert(program_load_stage(bench.device.handle, &code, VK_SHADER_STAGE_COMPUTE_BIT, &stage,
                                 &status));
    vkDestroyShaderModule(bench.device.handle, stage.module, NULL);
    bytes_free(&renumbered);
    bytes_free(&rewritten);
  }
  kernel_bench_deinit(&bench);
}

Test(access, it_finds_the_buffers_that_a_kernel_writes) {
  BufferSet writes = access_find_writes(&spirv_common_copy_bandwidth_comp);
  cr_assert_arr_eq(&writes, &(BufferSet){{1U << 1U}}, sizeof writes);
}
