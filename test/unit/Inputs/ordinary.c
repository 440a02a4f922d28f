// C for which clang emits intrinsics at -O2.

typedef float floats __attribute__((vector_size(16)));

int order(int a, int b) { return (a > b) - (a < b); }
int unsigned_order(unsigned long a, unsigned long b) { return a < b ? -1 : a > b; }
int classes(float x) { return __builtin_isnormal(x) + 2 * __builtin_issubnormal(x); }
float mantissa(float x, int *exponent) { return __builtin_frexpf(x, exponent); }
double fraction(double x, double *whole) { return __builtin_modf(x, whole); }
void both(float x, float *sine, float *cosine) { __builtin_sincosf(x, sine, cosine); }
float angles(float x) { return __builtin_asinf(x) + __builtin_atan2f(x, 2) + __builtin_tanhf(x); }
long nearest(float x) { return __builtin_lroundf(x) + __builtin_llrintf(x); }
float larger(float a, float b) { return __builtin_fmaximum_numf(a, __builtin_canonicalizef(b)); }
float largest(floats v) { return __builtin_reduce_maximum(v); }
char *aligned(char *p) { __builtin_prefetch(p); return __builtin_align_down(p, 16); }
int quotient(int a, int b) { return a / b + a % b; }
__attribute__((used)) static int kept(int x) { return x; }

unsigned long squares(unsigned long n) {
  unsigned long sum = 0;
  for (unsigned long i = 0; i < n; i++) sum += i * i;
  return sum;
}
