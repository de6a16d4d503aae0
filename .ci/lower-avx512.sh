#!/usr/bin/env bash
# Tests the avx512 back end's source on a CPU that has only AVX2. Needs core_test, built by Ninja in build/.
#
# Clang turns every AVX-512 intrinsic that it uses into generic vector code, but for the byte shuffle. With that
# one supplied, the code can be compiled for AVX2, and linked into core_test in place of the avx2 back end.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../build"

flags=(-O2 -fPIC -mavx2 -mbmi -mbmi2 -mlzcnt -mpopcnt)
clang++-14 -std=c++20 "${flags[@]}" -mavx512{f,cd,bw,dq,vl} -I.. -I../include -DSOFTLOCK_AVX512 -DSOFTLOCK_ISA=avx512 \
  -DSOFTLOCK_PIPELINE=avx2_pipeline -DSOFTLOCK_JUDGE=bmi_judge -DSOFTLOCK_WAVES=scalar_waves \
  -fno-vectorize -fno-slp-vectorize -S -emit-llvm ../host/runtime/pipeline.cpp -o - |
  sed -E '/^declare .*pshuf\.b\.512/d; s/@llvm\.x86\.avx512\.pshuf\.b\.512/@shuffle/; s/\+avx512[a-z]+,//g' >lowered.ll
grep -q @shuffle lowered.ll

mask() { printf '<%d x i32> <%s>' $(($2 - $1 + 1)) "$(seq -s ', ' -f 'i32 %g' "$1" "$2")"; }
{
  grep -q '^declare .*avx2\.pshuf\.b' lowered.ll || echo 'declare <32 x i8> @llvm.x86.avx2.pshuf.b(<32 x i8>, <32 x i8>)'
  echo 'define internal <64 x i8> @shuffle(<64 x i8> %table, <64 x i8> %index) alwaysinline "target-features"="+avx2" {'
  for half in 0 32; do
    for name in table index; do
      echo "%$name$half = shufflevector <64 x i8> %$name, <64 x i8> undef, $(mask $half $((half + 31)))"
    done
    echo "%found$half = call <32 x i8> @llvm.x86.avx2.pshuf.b(<32 x i8> %table$half, <32 x i8> %index$half)"
  done
  echo "%found = shufflevector <32 x i8> %found0, <32 x i8> %found32, $(mask 0 63)"
  echo 'ret <64 x i8> %found }'
} >shuffle.ll
cat shuffle.ll >>lowered.ll
clang++-14 "${flags[@]}" -c lowered.ll -o lowered.o

ninja -t commands core_test | tail -n 1 | sed 's| -o tests/core_test | lowered.o -o tests/lowered_test |' | sh
nm -C tests/lowered_test | grep 'detail::avx2::' >/dev/null && echo "The avx2 back end was linked in." && exit 1
tests/lowered_test --gtest_brief=1 --gtest_filter='-Reference.*'
