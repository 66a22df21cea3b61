// Written by scripts/special_fits.py: change that, not this.

#import special/arithmetic

// 4^a e^-a / gamma(a + 1) at u = a / 4, or a^a e^-a / gamma(a + 1) / sqrt(u) at u = 4 / a.
fn F32_stirling_fit(u: F32, piece: u32) -> F32 {
    let t = F32_mul_add(u, 2.0, -1.0);
    var sum = select(-1.4482e-04f, 9.267422e-16f, piece == 1u);
    sum = F32_mul_add(sum, t, select(6.954917e-04f, -1.6570513e-15f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-5.4034224e-04f, -2.0814415e-14f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-4.4480925e-03f, 1.2935166e-13f, piece == 1u));
    sum = F32_mul_add(sum, t, select(1.586247e-02f, 1.731304e-13f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-1.25195645e-02f, -6.2787887e-12f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-5.7605296e-02f, 1.9314545e-11f, piece == 1u));
    sum = F32_mul_add(sum, t, select(1.8251868e-01f, 3.4497732e-10f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-1.1534609e-01f, -3.442215e-09f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-4.1930783e-01f, -3.2456004e-08f, piece == 1u));
    sum = F32_mul_add(sum, t, select(9.1715384e-01f, 9.550977e-07f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-2.3193756e-01f, 1.3843015e-05f, piece == 1u));
    sum = F32_mul_add(sum, t, select(-1.1616963e+00f, -2.0531144e-03f, piece == 1u));
    sum = F32_mul_add(sum, t, select(1.0826823e+00f, 1.9740516e-01f, piece == 1u));
    return sum;
}

const Q62_STIRLING_FIT_0 = array<Q62, 24>(
    Q62(0x1507d17au, 0x00000000u), Q62(0x91bbc6f7u, 0xffffffffu), Q62(0x4cd5bd1bu, 0x00000000u),
    Q62(0x197aee57u, 0x00000006u), Q62(0x43699d54u, 0xffffffddu), Q62(0x5f17afb5u, 0x00000046u),
    Q62(0x37612af7u, 0x000000bfu), Q62(0x043a8e1bu, 0xfffff8efu), Q62(0xae78f74fu, 0x000013e3u),
    Q62(0x9e42fea8u, 0x0000048bu), Q62(0x402b0f9eu, 0xffff193au), Q62(0xbeb3ccb7u, 0x0002fa73u),
    Q62(0x993d938cu, 0xfffe4174u), Q62(0xbd9649a0u, 0xffed84abu), Q62(0xe3bb8822u, 0x00409cc7u),
    Q62(0x9faec3f9u, 0xffcced39u), Q62(0x372a23d6u, 0xff14324fu), Q62(0x01d4cf39u, 0x02eb84b5u),
    Q62(0x7ce1c565u, 0xfe2782e5u), Q62(0x8cf6c90au, 0xf94a8762u), Q62(0x81ebb699u, 0x0eacaa3au),
    Q62(0xebb2e465u, 0xfc49fb9eu), Q62(0x8487fb12u, 0xed69b113u), Q62(0xbf81cba1u, 0x1152aaa3u),
);

const Q62_STIRLING_FIT_1 = array<Q62, 24>(
    Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u),
    Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u), Q62(0x00000000u, 0x00000000u),
    Q62(0xfffffffeu, 0xffffffffu), Q62(0x0000000fu, 0x00000000u), Q62(0xffffffe5u, 0xffffffffu),
    Q62(0xffffff65u, 0xffffffffu), Q62(0x0000049eu, 0x00000000u), Q62(0xfffffa41u, 0xffffffffu),
    Q62(0xffffa193u, 0xffffffffu), Q62(0x0002445fu, 0x00000000u), Q62(0x00030c3eu, 0x00000000u),
    Q62(0xff918c46u, 0xffffffffu), Q62(0x0153c8c2u, 0x00000000u), Q62(0x17b4e736u, 0x00000000u),
    Q62(0x1373ea5fu, 0xffffffffu), Q62(0x49a3ec0fu, 0xfffffff7u), Q62(0x61cf5680u, 0x00000100u),
    Q62(0xf4be9640u, 0x00000e83u), Q62(0x4ee7f363u, 0xfff79727u), Q62(0xea5d458bu, 0x03289251u),
);

// 4^a e^-a / gamma(a + 1) at u = a / 4, or a^a e^-a / gamma(a + 1) / sqrt(u) at u = 4 / a.
fn F80_stirling_fit(u: F80, piece: u32) -> F80 {
    let within = Q64_saturating_from_F80(u);
    var terms_0 = Q62_STIRLING_FIT_0;
    var terms_1 = Q62_STIRLING_FIT_1;
    var sum = Q62();
    for (var at = 0u; at < 24u; at++) { // trips: 24
        sum = Q62_fit_step(sum, within, select(terms_0[at], terms_1[at], piece == 1u));
    }
    return F80_of_fit(sum, 2);
}
