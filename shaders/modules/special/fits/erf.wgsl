// Written by scripts/special_fits.py: change that, not this.

#import special/arithmetic

// erfcx(x) / u at u = 4 / (x + 4).
fn F32_erfcx_fit(u: F32) -> F32 {
    let t = F32_mul_add(u, 2.0, -1.0);
    var sum = -3.101877e-05f;
    sum = F32_mul_add(sum, t, -1.1134857e-04f);
    sum = F32_mul_add(sum, t, 5.461051e-05f);
    sum = F32_mul_add(sum, t, 1.5236253e-03f);
    sum = F32_mul_add(sum, t, 6.601643e-03f);
    sum = F32_mul_add(sum, t, 1.909805e-02f);
    sum = F32_mul_add(sum, t, 4.3500114e-02f);
    sum = F32_mul_add(sum, t, 8.271222e-02f);
    sum = F32_mul_add(sum, t, 1.3521378e-01f);
    sum = F32_mul_add(sum, t, 1.9330224e-01f);
    sum = F32_mul_add(sum, t, 2.4413717e-01f);
    sum = F32_mul_add(sum, t, 2.7399892e-01f);
    return sum;
}

const Q62_ERFCX_FIT_0 = array<Q62, 25>(
    Q62(0xf3b05ae3u, 0xffffffffu), Q62(0x054250cdu, 0x00000000u), Q62(0x9cd65a45u, 0x00000000u),
    Q62(0xcf84eb5au, 0xffffffffu), Q62(0x2463de14u, 0xfffffffbu), Q62(0x12fc6bb0u, 0x00000000u),
    Q62(0x088160b4u, 0x00000022u), Q62(0xf8d23aacu, 0x00000013u), Q62(0x711b1273u, 0xffffff1cu),
    Q62(0xded0f6d8u, 0xfffffe81u), Q62(0x4ac135cdu, 0x000004ecu), Q62(0xde5abf59u, 0x000013c6u),
    Q62(0x29051272u, 0xfffffc30u), Q62(0x2f1d9a89u, 0xffff4699u), Q62(0xba8803b7u, 0xfffe22d7u),
    Q62(0x51c88dd3u, 0x0001269bu), Q62(0x726f62a1u, 0x001908f4u), Q62(0x4b12d2c3u, 0x006c0301u),
    Q62(0xc8dcb0d3u, 0x0138dbd2u), Q62(0x49781519u, 0x02c8bfb1u), Q62(0xdc409fc9u, 0x054b2b08u),
    Q62(0xd6819c2au, 0x08a75658u), Q62(0x9363816cu, 0x0c5f1016u), Q62(0x65a4dfa6u, 0x0f9ff18fu),
    Q62(0x08e15443u, 0x118932bfu),
);

// erfcx(x) / u at u = 4 / (x + 4).
fn F80_erfcx_fit(u: F80) -> F80 {
    let within = Q64_saturating_from_F80(u);
    var terms_0 = Q62_ERFCX_FIT_0;
    var sum = Q62();
    for (var at = 0u; at < 25u; at++) { // trips: 25
        sum = Q62_fit_step(sum, within, terms_0[at]);
    }
    return F80_of_fit(sum, 0);
}

// erfinv(y) / y / r at u = r / 32, where r^2 = 4 - log(1 - y^2).
fn F32_erfinv_fit(u: F32) -> F32 {
    let piece = u32(clamp(-1 - F32_exponent(u), 0, 3));
    let t = F32_mul_add(u, F32_power_of_two(i32(piece) + 1 + i32(true)), select(-1.0, -3.0, true));
    var sum = select(select(select(-2.3832323e-08f, -1.0576146e-07f, piece == 1u), 5.9012214e-06f, piece == 2u), 7.4755844e-05f, piece == 3u);
    sum = F32_mul_add(sum, t, select(select(select(6.505317e-08f, 2.8086887e-07f, piece == 1u), -6.2211448e-06f, piece == 2u), 1.6310945e-04f, piece == 3u));
    sum = F32_mul_add(sum, t, select(select(select(-9.34983e-08f, -3.743939e-07f, piece == 1u), -1.6520646e-05f, piece == 2u), -6.414403e-04f, piece == 3u));
    sum = F32_mul_add(sum, t, select(select(select(2.6756754e-07f, 1.0560112e-06f, piece == 1u), 2.3510709e-05f, piece == 2u), -5.188573e-04f, piece == 3u));
    sum = F32_mul_add(sum, t, select(select(select(-8.7398723e-07f, -3.4639102e-06f, piece == 1u), -6.6218386e-06f, piece == 2u), 2.4742435e-03f, piece == 3u));
    sum = F32_mul_add(sum, t, select(select(select(2.399137e-06f, 9.339055e-06f, piece == 1u), 3.498977e-05f, piece == 2u), -5.390166e-04f, piece == 3u));
    sum = F32_mul_add(sum, t, select(select(select(-6.4585815e-06f, -2.4692497e-05f, piece == 1u), -1.2929473e-04f, piece == 2u), -5.1054154e-03f, piece == 3u));
    sum = F32_mul_add(sum, t, select(select(select(1.7481547e-05f, 6.593444e-05f, piece == 1u), 3.1298725e-04f, piece == 2u), 6.68972e-03f, piece == 3u));
    sum = F32_mul_add(sum, t, select(select(select(-4.672558e-05f, -1.741758e-04f, piece == 1u), -7.618235e-04f, piece == 2u), 2.7096316e-03f, piece == 3u));
    sum = F32_mul_add(sum, t, select(select(select(1.2263097e-04f, 4.525243e-04f, piece == 1u), 1.8850173e-03f, piece == 2u), -1.8727396e-02f, piece == 3u));
    sum = F32_mul_add(sum, t, select(select(select(-3.141736e-04f, -1.149863e-03f, piece == 1u), -4.5931935e-03f, piece == 2u), 2.2570318e-02f, piece == 3u));
    sum = F32_mul_add(sum, t, select(select(select(7.7686657e-04f, 2.8258478e-03f, piece == 1u), 1.0897342e-02f, piece == 2u), 7.477016e-03f, piece == 3u));
    sum = F32_mul_add(sum, t, select(select(select(-1.814578e-03f, -6.5750056e-03f, piece == 1u), -2.4665697e-02f, piece == 2u), -8.138039e-02f, piece == 3u));
    sum = F32_mul_add(sum, t, select(select(select(3.8122516e-03f, 1.3797558e-02f, piece == 1u), 5.0756313e-02f, piece == 2u), 1.9631459e-01f, piece == 3u));
    sum = F32_mul_add(sum, t, select(select(select(9.9385965e-01f, 9.777199e-01f, piece == 1u), 9.18903e-01f, piece == 2u), 6.932709e-01f, piece == 3u));
    return sum;
}

const Q62_ERFINV_FIT_0 = array<Q62, 34>(
    Q62(0x000001a5u, 0x00000000u), Q62(0xfffffb6bu, 0xffffffffu), Q62(0xffffff3au, 0xffffffffu),
    Q62(0x00000106u, 0x00000000u), Q62(0x00003320u, 0x00000000u), Q62(0xffff7189u, 0xffffffffu),
    Q62(0x00011af0u, 0x00000000u), Q62(0xfffcc984u, 0xffffffffu), Q62(0x0009fee4u, 0x00000000u),
    Q62(0xffe365cau, 0xffffffffu), Q62(0x005113f4u, 0x00000000u), Q62(0xff17dd70u, 0xffffffffu),
    Q62(0x029871cfu, 0x00000000u), Q62(0xf8968f8cu, 0xffffffffu), Q62(0x15229fbfu, 0x00000000u),
    Q62(0xc3d2ae70u, 0xffffffffu), Q62(0xab06cfeeu, 0x00000000u), Q62(0x1af35093u, 0xfffffffeu),
    Q62(0x5c56c1f5u, 0x00000005u), Q62(0xe01a416bu, 0xfffffff0u), Q62(0x889ec1f2u, 0x0000002au),
    Q62(0xd79a1390u, 0xffffff88u), Q62(0x50027d21u, 0x0000014cu), Q62(0x3d3afc84u, 0xfffffc66u),
    Q62(0x04a840d7u, 0x000009ecu), Q62(0x195ee40du, 0xffffe4e1u), Q62(0xd5580038u, 0x00004961u),
    Q62(0xe18df608u, 0xffff3c06u), Q62(0xc1a6f617u, 0x00020256u), Q62(0x634bc2ccu, 0xfffada42u),
    Q62(0x674e8e30u, 0x000cba6au), Q62(0xd0b52e03u, 0xffe2451bu), Q62(0xea26d3fdu, 0x003e75bdu),
    Q62(0x6ad76e83u, 0x3f9b656bu),
);

const Q62_ERFINV_FIT_1 = array<Q62, 34>(
    Q62(0x000011a0u, 0x00000000u), Q62(0xffffd1d0u, 0xffffffffu), Q62(0xffffe7d5u, 0xffffffffu),
    Q62(0x000032eeu, 0x00000000u), Q62(0x0001bc24u, 0x00000000u), Q62(0xfffb7887u, 0xffffffffu),
    Q62(0x000711e4u, 0x00000000u), Q62(0xffec1beeu, 0xffffffffu), Q62(0x003f0eacu, 0x00000000u),
    Q62(0xff536bedu, 0xffffffffu), Q62(0x01d14968u, 0x00000000u), Q62(0xfafe4865u, 0xffffffffu),
    Q62(0x0dd2794fu, 0x00000000u), Q62(0xd9e8d13bu, 0xffffffffu), Q62(0x68fcdf0du, 0x00000000u),
    Q62(0xde8b1a0eu, 0xfffffffeu), Q62(0x1df2ba9du, 0x00000003u), Q62(0x69323763u, 0xfffffff7u),
    Q62(0xa690f7c3u, 0x00000017u), Q62(0xf2d7575cu, 0xffffffbeu), Q62(0xa46dbdb5u, 0x000000b2u),
    Q62(0x78993413u, 0xfffffe16u), Q62(0x9e1f929cu, 0x00000539u), Q62(0xaeaa8db0u, 0xfffff1c6u),
    Q62(0x2c5dcab8u, 0x00002688u), Q62(0xe23ee163u, 0xffff9848u), Q62(0x845afd79u, 0x000114d1u),
    Q62(0xf7f9b8d8u, 0xfffd257du), Q62(0x80b05e3fu, 0x000769f7u), Q62(0xcccfe606u, 0xffed291eu),
    Q62(0x7faa59cdu, 0x002e4c78u), Q62(0x6d81e9f2u, 0xff94466du), Q62(0xe5701a7au, 0x00e20f26u),
    Q62(0x1ed3adb5u, 0x3e92f668u),
);

const Q62_ERFINV_FIT_2 = array<Q62, 34>(
    Q62(0x0077ca51u, 0x00000000u), Q62(0xffbcfb67u, 0xffffffffu), Q62(0xe297574eu, 0xffffffffu),
    Q62(0x820913a1u, 0x00000000u), Q62(0x62a0e185u, 0xffffffffu), Q62(0x1ffa3b90u, 0xffffffffu),
    Q62(0xca17cefcu, 0x00000003u), Q62(0xb4a2fae3u, 0xfffffff9u), Q62(0xe9bc8fb3u, 0x00000007u),
    Q62(0xb940c0dbu, 0xfffffff8u), Q62(0x0972c0a7u, 0xfffffffdu), Q62(0x9d5266cbu, 0x0000001fu),
    Q62(0x0a062264u, 0xffffffafu), Q62(0xe34304ccu, 0x00000092u), Q62(0x0da4f9c7u, 0xffffff24u),
    Q62(0x7105421eu, 0x0000011au), Q62(0x27a3d9e5u, 0xfffffecbu), Q62(0x3c63c62cu, 0x0000010bu),
    Q62(0x4ad8c56du, 0xffffff94u), Q62(0x9beebe99u, 0xfffffee8u), Q62(0xdd20cf16u, 0x00000492u),
    Q62(0x96e0957eu, 0xfffff333u), Q62(0x7dbe9966u, 0x000020cdu), Q62(0xa8fbd151u, 0xffffadafu),
    Q62(0xcb6a9fe6u, 0x0000cdd5u), Q62(0x9e5cb064u, 0xfffdfd40u), Q62(0x5bc2ddc4u, 0x0005063bu),
    Q62(0x0ac40093u, 0xfff37d52u), Q62(0xf891f5feu, 0x001ee841u), Q62(0xa22308afu, 0xffb4bfb3u),
    Q62(0xde1d99f1u, 0x00b28a31u), Q62(0x7a2e27c9u, 0xfe6be085u), Q62(0x42fa52b7u, 0x033f976cu),
    Q62(0x4b266413u, 0x3acf4e67u),
);

const Q62_ERFINV_FIT_3 = array<Q62, 34>(
    Q62(0x4860b928u, 0x00000017u), Q62(0xbc7ffddcu, 0xfffffff5u), Q62(0xd40ac96eu, 0xffffff10u),
    Q62(0xbf14b8c3u, 0x000000a0u), Q62(0xc1f1288du, 0x0000045bu), Q62(0xe5511c8eu, 0xfffffb9fu),
    Q62(0x1a3d331du, 0xfffff485u), Q62(0x375ceda2u, 0x00001227u), Q62(0x19a6137bu, 0x00000e7au),
    Q62(0x5ecf1f6cu, 0xffffcf55u), Q62(0xdebff026u, 0x00000ef9u), Q62(0x9ed3d3b7u, 0x00004daau),
    Q62(0xe54d8234u, 0xffff8a91u), Q62(0x53c45656u, 0xfffff066u), Q62(0x5d624bd0u, 0x00010d3au),
    Q62(0x2580104bu, 0xfffecd3eu), Q62(0x4fb9e3f1u, 0xffff3244u), Q62(0xd36f5819u, 0x0003a94eu),
    Q62(0x1af2ded3u, 0xfffd2f7eu), Q62(0x3421825eu, 0xfffb6465u), Q62(0x7b2d925fu, 0x000c0e6au),
    Q62(0x3d943c38u, 0xfffb28f9u), Q62(0x3acaac02u, 0xffeb1bbdu), Q62(0xf6c9f8dau, 0x00251873u),
    Q62(0xc214a2a6u, 0xffffd890u), Q62(0x9e572e80u, 0xffada20bu), Q62(0xe03a2468u, 0x006a42eau),
    Q62(0x22524da8u, 0x002c1eaau), Q62(0xfb9047a5u, 0xfecdd7bbu), Q62(0x8c82e489u, 0x0171d27du),
    Q62(0x331a81b3u, 0x007a7172u), Q62(0x48887c93u, 0xfacaa992u), Q62(0x80d2286bu, 0x0c906b78u),
    Q62(0x7a41cd24u, 0x2c5e8cfeu),
);

// erfinv(y) / y / r at u = r / 32, where r^2 = 4 - log(1 - y^2).
fn F80_erfinv_fit(u: F80) -> F80 {
    let piece = u32(clamp(-1 - u.exponent, 0, 3));
    let within = U64_shl(Q64_saturating_from_F80(u), piece + u32(true));
    var terms_0 = Q62_ERFINV_FIT_0;
    var terms_1 = Q62_ERFINV_FIT_1;
    var terms_2 = Q62_ERFINV_FIT_2;
    var terms_3 = Q62_ERFINV_FIT_3;
    var sum = Q62();
    for (var at = 0u; at < 34u; at++) { // trips: 34
        sum = Q62_fit_step(sum, within, select(select(select(terms_0[at], terms_1[at], piece == 1u), terms_2[at], piece == 2u), terms_3[at], piece == 3u));
    }
    return F80_of_fit(sum, 0);
}
