#include <criterion/criterion.h>

#include "common/base/array.h"

typedef struct TestSquare {
  size_t root;
  size_t value;
} TestSquare;

typedef ARRAY(TestSquare) SquareArray;

static SquareArray make_squares(size_t count) {
  SquareArray squares = {0};
  while (squares.count < count) {
    array_push(&squares, (TestSquare){squares.count, squares.count * squares.count});
  }
  return squares;
}

static void expect_squares(const SquareArray *squares, size_t first, size_t count) {
  cr_assert_eq(squares->count, count);
  for (size_t i = 0; i < count; i++) {
    cr_assert_eq(squares->items[i].root, first + i);
    cr_assert_eq(squares->items[i].value, (first + i) * (first + i));
  }
}

Test(array, items_keep_their_order_through_growth_and_removal_from_the_front) {
  SquareArray squares = make_squares(1000);
  expect_squares(&squares, 0, 1000);
  array_remove_first(&squares, 300);
  expect_squares(&squares, 300, 700);
  array_remove_first(&squares, squares.count);
  cr_assert_eq(squares.count, 0);
  array_free(&squares);
  array_remove_first(&squares, 0);
  cr_assert(squares.items == NULL && squares.count == 0 && squares.capacity == 0);
}

Test(array, an_item_of_the_array_itself_can_be_pushed) {
  ARRAY(int) numbers = {0};
  array_push(&numbers, 0);
  for (int i = 1; i < 1000; i++) {
    array_push(&numbers, numbers.items[numbers.count - 1] + i);
  }
  cr_assert_eq(numbers.items[999], 999 * 1000 / 2);
  array_free(&numbers);
}

Test(array, resizing_keeps_the_items_and_allocates_only_past_the_capacity) {
  SquareArray squares = make_squares(100);
  size_t capacity = squares.capacity;
  const TestSquare *items = squares.items;
  cr_assert_eq(array_resize(&squares, 10), items);
  cr_assert_eq(array_resize(&squares, capacity), items);
  cr_assert_eq(squares.capacity, capacity);
  cr_assert_not_null(array_resize(&squares, 10 * capacity));
  cr_assert(squares.count == 10 * capacity && squares.capacity >= squares.count);
  squares.count = 10;
  expect_squares(&squares, 0, 10);
  array_free(&squares);
  cr_assert_not_null(array_resize(&squares, 0));
  array_free(&squares);
}
