// Written by scripts/special_fits.py: change that, not this.

#import special/arithmetic

// sin(pi r) / (pi r) at u = 4 r^2.
fn F32_sinc_fit(u: F32) -> F32 {
    let t = F32_mul_add(u, 2.0, -1.0);
    var sum = 6.034961e-06f;
    sum = F32_mul_add(sum, t, -3.4781726e-04f);
    sum = F32_mul_add(sum, t, 1.1603383e-02f);
    sum = F32_mul_add(sum, t, -1.8134229e-01f);
    sum = F32_mul_add(sum, t, 8.0670047e-01f);
    return sum;
}

const Q62_SINC_FIT_0 = array<Q62, 9>(
    Q62(0x00020e33u, 0x00000000u), Q62(0xfe3c8dd0u, 0xffffffffu), Q62(0x2ab4ea60u, 0x00000001u),
    Q62(0x65043eefu, 0xffffff6du), Q62(0x3aec7cddu, 0x0000329eu), Q62(0x6a4540e7u, 0xfff49b03u),
    Q62(0x2c4fe27bu, 0x017c383du), Q62(0xc60af7a7u, 0xe8c9c66au), Q62(0x019dad60u, 0x6741f5ffu),
);

// sin(pi r) / (pi r) at u = 4 r^2.
fn F80_sinc_fit(u: F80) -> F80 {
    let within = Q64_saturating_from_F80(u);
    var terms_0 = Q62_SINC_FIT_0;
    var sum = Q62();
    for (var at = 0u; at < 9u; at++) { // trips: 9
        sum = Q62_fit_step(sum, within, terms_0[at]);
    }
    return F80_of_fit(sum, -1);
}
