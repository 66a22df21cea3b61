// Written by scripts/f64_constants.py: change that, not this.

const F80_ONE = F80(U64(0x00000000u, 0x80000000u), 0, false, false);
const F80_THREE = F80(U64(0x00000000u, 0xc0000000u), 1, false, false);
const F80_SIXTH = F80(U64(0xaaaaaaabu, 0xaaaaaaaau), -3, false, false);
const F80_SQRT_HALF = F80(U64(0xf9de6484u, 0xb504f333u), -1, false, false);
const F80_LN2 = F80(U64(0xd1cf79acu, 0xb17217f7u), -1, false, false);
const F80_LN2_HEAD = F80(U64(0x00000000u, 0xb17217f7u), -1, false, false);
const F80_LN2_TAIL = F80(U64(0xc9e3b398u, 0xd1cf79abu), -33, false, false);
const F80_LOG2E = F80(U64(0x5c17f0bcu, 0xb8aa3b29u), 0, false, false);
const F80_LOG10E = F80(U64(0x37287195u, 0xde5bd8a9u), -2, false, false);
const F80_QUARTER_PI = F80(U64(0x2168c235u, 0xc90fdaa2u), -1, false, false);
const F80_TWO_OVER_PI = F80(U64(0x4e44152au, 0xa2f9836eu), -1, false, false);
const F80_GELU_LINEAR = F80(U64(0xa1b28468u, 0xcc42299eu), 0, false, false);
const F80_GELU_CUBIC = F80(U64(0x6c5a57a5u, 0x92227952u), -4, false, false);

// ln(2) to 64 bits, and the next 16.
const Q64_LN2 = Q64(0xd1cf79abu, 0xb17217f7u);
const Q64_LN2_NEXT_DIGIT = 0xc9e3u;
// Turns a value with 18 bits of fraction into multiples of ln(2) with 16.
const F80_COARSE_STEPS = 0.360673760f;
const Q62_ERFCX_SCALE = 2;

// The fraction of 2 / pi, after 3 words of zeros.
const F80_TWO_OVER_PI_WORDS = array<u32, 39>(
    0x00000000u, 0x00000000u, 0x00000000u, 0xa2f9836eu, 0x4e441529u, 0xfc2757d1u, 0xf534ddc0u, 0xdb629599u,
    0x3c439041u, 0xfe5163abu, 0xdebbc561u, 0xb7246e3au, 0x424dd2e0u, 0x06492eeau, 0x09d1921cu, 0xfe1deb1cu,
    0xb129a73eu, 0xe88235f5u, 0x2ebb4484u, 0xe99c7026u, 0xb45f7e41u, 0x3991d639u, 0x835339f4u, 0x9c845f8bu,
    0xbdf9283bu, 0x1ff897ffu, 0xde05980fu, 0xef2f118bu, 0x5a0a6d1fu, 0x6d367ecfu, 0x27cb09b7u, 0x4f463f66u,
    0x9e5fea2du, 0x7527bac7u, 0xebe5f17bu, 0x3d0739f7u, 0x8a5292eau, 0x6bfb5fb1u, 0x1f8d5d08u,
);

// (e^r - 1) / r at r + 1/2, highest power first. Relative error 2^-61.2.
const Q62_EXP_TERMS = array<Q62, 12>(
    Q62(0x3efef7b1u, 0x00000002u), Q62(0x9bc189f9u, 0x0000000eu), Q62(0xf7da6c1fu, 0x000000bfu),
    Q62(0x68c60189u, 0x0000075cu), Q62(0xb302e136u, 0x000042cbu), Q62(0x5f2beedau, 0x00021a24u),
    Q62(0xaed7a693u, 0x000eda5fu), Q62(0xdb906186u, 0x005a3cf7u), Q62(0x67a1adffu, 0x01cb2d66u),
    Q62(0xa9ed7a16u, 0x075dd25cu), Q62(0xc5060e6eu, 0x17179c2au), Q62(0x41a7683fu, 0x325d340eu),
);

// (atanh(s) - s) / s^3 at s^2, highest power first. Relative error 2^-61.7.
const Q62_ATANH_TERMS = array<Q62, 9>(
    Q62(0x3c7841c4u, 0x03cda099u), Q62(0x642abc2au, 0x03bd7688u), Q62(0x1fe49e66u, 0x044474efu),
    Q62(0xeb2f4553u, 0x04ec4deau), Q62(0x53808f73u, 0x05d1745fu), Q62(0x19274a44u, 0x071c71c7u),
    Q62(0x2494b5deu, 0x09249249u), Q62(0xcccccc1du, 0x0cccccccu), Q62(0x55555555u, 0x15555555u),
);

// sin(q pi / 2) / q at q^2, highest power first. Relative error 2^-61.1.
const Q62_SINE_TERMS = array<Q62, 9>(
    Q62(0x019d4620u, 0x00000000u), Q62(0x48429924u, 0xffffffffu), Q62(0x1e6cebdcu, 0x0000003du),
    Q62(0xc590283cu, 0xfffff0e7u), Q62(0x690aa30au, 0x0002a0f0u), Q62(0xc6760de8u, 0xffb34b4cu),
    Q62(0xdd6a9f24u, 0x0519af19u), Q62(0xb4835b76u, 0xd6a88633u), Q62(0x10b46119u, 0x6487ed51u),
);

// atan(t) / t at t^2, highest power first. Relative error 2^-62.0.
const Q62_ATAN_TERMS = array<Q62, 14>(
    Q62(0x7131739eu, 0xff784791u), Q62(0xce0dcf9cu, 0x018154cbu), Q62(0x5019c8d0u, 0xfda17e05u),
    Q62(0xae76a009u, 0x02ef3a13u), Q62(0x6188fb7cu, 0xfca74fdfu), Q62(0xcdd5567au, 0x03c2fb8fu),
    Q62(0x3303effbu, 0xfbbbcf90u), Q62(0xc5d92a29u, 0x04ec4d63u), Q62(0xad28eea8u, 0xfa2e8bb3u),
    Q62(0x97deacb7u, 0x071c71c6u), Q62(0xdde3aa43u, 0xf6db6db6u), Q62(0xccc6ae8fu, 0x0cccccccu),
    Q62(0xaaaab0acu, 0xeaaaaaaau), Q62(0xffffffffu, 0x3fffffffu),
);

// (1 - e^(x^2) erfc(x)) / t / 2^2 at t = x / (x + 3), highest power first. Relative error 2^-59.4.
const Q62_ERFCX_TERMS = array<Q62, 24>(
    Q62(0x737b181cu, 0xfffc0af4u), Q62(0x4f689d90u, 0x002128a6u), Q62(0xa54d7573u, 0xff87c560u),
    Q62(0x3d19a6beu, 0x00f3a336u), Q62(0xb918f551u, 0xfeda168bu), Q62(0x51d93033u, 0x00c03736u),
    Q62(0x637fb891u, 0x0002ad20u), Q62(0x378a7ea5u, 0xff566f02u), Q62(0xc09120b2u, 0x00d7b491u),
    Q62(0xf8d7f9cau, 0xff6ef4c5u), Q62(0xd0e685a4u, 0x005c0690u), Q62(0xd5b1e26au, 0xffba8403u),
    Q62(0x7a16edeau, 0xffd1a020u), Q62(0x805dc8f9u, 0x001b9501u), Q62(0x54dc37e9u, 0x00d2d7acu),
    Q62(0xc3c41309u, 0x005baab3u), Q62(0x281d4d19u, 0xfd7c6bd2u), Q62(0x49a1fa49u, 0xfda2e772u),
    Q62(0x82e613a9u, 0x09696bf6u), Q62(0x714caa33u, 0x05e7a8eau), Q62(0xd52e6963u, 0xcd14f0deu),
    Q62(0x76be2a7bu, 0x5b22a995u), Q62(0xc7d24964u, 0xa62985f0u), Q62(0xc7d24735u, 0x362985f0u),
);

#if $HardwareF64
const F64_LOG2E = 1.4426950408889634lf;
const F64_LN2_HEAD = 0.6931471803691238lf;
const F64_LN2_TAIL = 1.9082149292705877e-10lf;

// exp(x) = 1 + x + x^2 P(x), for |x| up to 0.3467. Relative error 2^-55.8.
fn F64_exp_polynomial(x: f64) -> f64 {
    var sum = 2.51004110820149e-08lf;
    sum = F64_barrier(sum * x) + 2.7620121717381933e-07lf;
    sum = F64_barrier(sum * x) + 2.7557268406190795e-06lf;
    sum = F64_barrier(sum * x) + 2.4801521225986432e-05lf;
    sum = F64_barrier(sum * x) + 0.00019841269863088255lf;
    sum = F64_barrier(sum * x) + 0.0013888888917258759lf;
    sum = F64_barrier(sum * x) + 0.008333333333330055lf;
    sum = F64_barrier(sum * x) + 0.04166666666662404lf;
    sum = F64_barrier(sum * x) + 0.16666666666666669lf;
    sum = F64_barrier(sum * x) + 0.5000000000000001lf;
    return F64_barrier(sum);
}
#end
