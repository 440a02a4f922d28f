// Nested loops that are left and resumed in every way, and what the optimiser makes of idioms.
__attribute__((noinline)) int search(int n) {
  int sum = 0;
#pragma nounroll
  for (int i = 0; i < n; i++) {
    if (i % 5 == 3)
      continue;
    int j = i;
#pragma unroll 2
    while (j--) {
      if (j & 1)
        continue;
      if (j * i > 150)
        break;
#pragma nounroll
      do {
        sum += j + i;
        if (sum > 9000)
          goto done;
      } while (sum % 3 == 1);
    }
  }
done:
  return sum;
}

__attribute__((noinline)) int triangle(int n) {
  int sum = 0;
  for (int i = 0; i < n; i++)
    sum += i * i;
  return sum;
}

__attribute__((noinline)) ulong pyramid(ulong n) {
  ulong sum = 0;
  for (ulong i = 0; i < n; i++)
    sum += i * i * i;
  return sum;
}

__attribute__((noinline)) int classify(uint x) {
  switch (x & 7) {
  case 0: return 11;
  case 1: return 5;
  case 2: return 77;
  case 3: return -3;
  case 4: return 19;
  default: return 0;
  }
}

__attribute__((noinline)) uint idioms(uint x, uint y) {
  uint rotated = x << 7 | x >> 25;
  uint swapped = x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24;
  uint clipped = x > y ? x - y : 0;
  int magnitude = (int)x < 0 ? -(int)x : (int)x;
  return rotated ^ swapped ^ clipped ^ magnitude ^ (x + y < x ? ~0u : x + y);
}

int check(void) {
  volatile int n = 40;
  uint sum = search(n) + search(n / 4) + triangle(n) + pyramid(n);
  for (int i = 0; i < n; i++)
    sum = idioms(sum * 2654435761u, i << 27) + classify(sum);
  return sum >> 1;
}

kernel void run(global int *out) { out[0] = search(out[1]); }
