// The units in which kernels move memory.

alias Words_1 = u32;
alias Words_2 = vec2<u32>;
alias Words_4 = vec4<u32>;
alias Words_8 = array<vec4<u32>, 2>;
