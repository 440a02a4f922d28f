// The math, integer, relational, conversion and vector data builtins.
kernel void compute(global float *f, global float4 *v, global int *i, global uint *u,
                    global half *h, global double *d) {
  int exponent;
  float4 whole;
  f[0] = sqrt(f[1]) + pow(f[2], f[3]) + native_sin(f[4]) + frexp(f[5], &exponent) + exponent;
  f[1] = dot(v[0], v[1]) + length(v[2]) + max(f[6], 0.5f) + vload_half(2, h);
  v[0] = fmin(v[1], 2.0f) + clamp(v[2], v[3], v[4]) + modf(v[5], &whole) + whole + vload4(1, f);
  v[1] = cross(v[2], v[3]) + convert_float4(isnan(v[4])) + shuffle(v[5], (uint4)(u[0]));
  d[0] = fma(d[1], d[2], exp(d[3]));
  i[0] = abs(i[1]) + min(i[2], i[3]) + mul24(u[0], u[1]) + popcount(i[4]) + clz(u[2]);
  i[1] = any(isless(v[0], v[1])) + isinf(f[7]) + select(i[5], i[6], i[7]) + max(u[3], u[4]);
  i[2] = convert_uchar_sat_rte(f[8]) + convert_char_sat(u[5]) + convert_short_sat(i[8]);
  vstore4(v[6], 2, f);
  vstore_half_rtz(f[9], 0, h);
  printf("%d \"items\"\n", i[9]);
}
