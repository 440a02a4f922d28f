// Structs: nested, packed, linked, copied, passed and returned by value.
typedef struct { char tag; short weight; long key; } Item;
typedef struct __attribute__((packed)) { uchar a; uint b; ushort c; } Packed;
typedef struct { uchar r, g, b; } Pixel;
typedef struct Node { struct Node *next; Item item; int grid[2][3]; } Node;

constant Item table[3] = {{1, -2, 3}, {-4, 5, -6}, {7, 8, 1L << 40}};
constant Item *constant favourite = &table[2];

__attribute__((noinline)) Item heavier(Item a, Item b) { return a.weight > b.weight ? a : b; }

__attribute__((noinline)) Pixel swap(Pixel *p, Pixel *q) {
  Pixel old = *p;
  *p = *q;
  *q = old;
  return old;
}

__attribute__((noinline)) long walk(Node *node) {
  long sum = 0;
  for (; node; node = node->next)
    sum = sum * 31 + node->item.key + node->item.tag + node->grid[1][2];
  return sum;
}

int check(void) {
  volatile int seed = 7;
  Node nodes[4] = {0};
  for (int i = 0; i < 4; i++) {
    nodes[i].next = i < 3 ? &nodes[i + 1] : 0;
    nodes[i].item = heavier(table[i % 3], table[(i + seed) % 3]);
    nodes[i].grid[1][2] = i * seed;
  }
  volatile Packed packed = {1, 0x12345678, 9};
  Pixel pixels[2] = {{1, 2, seed}, {4, 5, 6}};
  Pixel old = swap(&pixels[0], &pixels[1]);
  uchar bytes[16];
  __builtin_memset(bytes, seed, 16);
  __builtin_memset(bytes + 1, 3, seed);
  __builtin_memmove(bytes + 2, bytes, seed);
  long sum = walk(nodes) + favourite->weight + packed.b + packed.c + old.b + pixels[0].g;
  for (int i = 0; i < 16; i++)
    sum = sum * 3 + bytes[i];
  return (sum ^ sum >> 32) & 0x7fffffff;
}

kernel void weigh(global Item *items, Item limit) { items[0] = heavier(items[1], limit); }
