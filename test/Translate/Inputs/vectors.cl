// Vector types: swizzles, comparisons, reinterpretation and lanes chosen at run time.
__attribute__((noinline)) int4 mingle(int4 a, int4 b, int lane) {
  int4 larger = a > b ? a : b;
  larger.xz = b.wy;
  larger[lane] = a[3 - lane];
  return (larger << 3) / (int4)(1, 2, -3, 4) + (a == b);
}

__attribute__((noinline)) float3 bend(float3 v, float scale) { return -v.zxy * scale; }

int check(void) {
  volatile int seed = 2;
  int4 a = (int4)(seed, -5, 70, 9), b = (int4)(3, -5, seed, 100);
  int8 wide = (int8)(mingle(a, b, seed), mingle(b, a, 1));
  uchar16 bytes = as_uchar16(wide.even) ^ as_uchar16(wide.odd);
  float3 bent = bend((float3)(seed, 0.5f, -8), 1.25f);
  double2 exact = (double2)(bent.x, bent.z) / 4;
  uint sum = (int)(exact.x * 64) + (int)bent.y + as_long2(bytes).y % 1000;
  for (int i = 0; i < 16; i++)
    sum = sum * 33 + bytes[i];
  return sum >> 1;
}

kernel void scale(global float4 *v, float factor) { v[0] = v[1].wzyx * factor; }
