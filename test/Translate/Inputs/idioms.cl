// Plain C that the optimiser turns into what SPIR-V lacks.
#define KEPT __attribute__((noinline))

typedef struct Link { constant struct Link *next; int value; } Link;
constant Link last = {0, 2};
constant Link first = {&last, 1};

// A population count of an i4.
KEPT int count_above(int4 v, int limit) {
  return (v.x > limit) + (v.y > limit) + (v.z > limit) + (v.w > limit);
}

// A bitcast to <64 x i8>.
KEPT char low_byte(int16 v) { return (v * v).s5; }

KEPT int product_or(int a, int b, int otherwise) {
  int product;
  return __builtin_mul_overflow(a, b, &product) ? otherwise : product;
}

// Several cases of a switch that lead straight to a phi.
KEPT int cases(int key, volatile int *p) {
  int result = 3;
  switch (key) {
  case 1: case 40: case 900: break;
  case 2: result = *p; break;
  default: result = *p + *p;
  }
  return result;
}

// Two routines for memmove in one module.
KEPT void shift(int *p, global int *q, int n) {
  __builtin_memmove(p, p + 1, n);
  if (q) __builtin_memmove(q, q + 1, n);
}

int check(void) {
  volatile int seed = 2;
  int row[3] = {5, 6, 7};
  shift(row, 0, 4 * seed);
  uint sum = row[1];
  for (constant Link *link = seed ? &first : &last; link; link = link->next)
    sum = sum * 31 + link->value;
  for (int i = 0; i < 4; i++) {
    sum = sum * 31 + count_above((int4)(0, 1, seed, 3), i) + low_byte((int16)(seed + 9 * i));
    sum = sum * 31 + product_or(seed << 28, 2 * i - 1, 77) + cases(i, &seed);
  }
  return sum & 0x7fffffff;
}

kernel void idioms(global int *out) { *out = check(); }
