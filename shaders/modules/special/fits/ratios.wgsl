// Written by scripts/special_fits.py: change that, not this.

#import special/arithmetic

// 2 (atanh(z) - z) / z^3 at u = 4 z^2.
fn F32_atanh_excess_fit(u: F32) -> F32 {
    let t = F32_mul_add(u, 2.0, -1.0);
    var sum = 1.1972605e-06f;
    sum = F32_mul_add(sum, t, 9.65195e-06f);
    sum = F32_mul_add(sum, t, 7.798243e-05f);
    sum = F32_mul_add(sum, t, 6.70962e-04f);
    sum = F32_mul_add(sum, t, 6.088672e-03f);
    sum = F32_mul_add(sum, t, 6.0435206e-02f);
    sum = F32_mul_add(sum, t, 7.2161466e-01f);
    return sum;
}
