#!/usr/bin/env bash
# What ./run deps gpu and ./run gpu do. docs/gpu.md describes them.
set -euo pipefail
shopt -s nullglob
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

offline=$PWD/build-offline
build=$PWD/build-gpu
missed=()

say() { printf '\n== %s\n' "$*" >&2; }
fail() { say "$@" && exit 1; }

# fetch PACKAGE...: downloads the libraries among these Debian packages, with what they depend on directly.
fetch() {
  command -v apt-get >/dev/null || fail "Fetching needs Debian or Ubuntu."
  local libraries package
  mapfile -t libraries < <(printf '%s\n' "$@" | grep -e '-dev$')
  rm -rf "$offline" && mkdir -p "$offline" && cd "$offline"
  apt-cache show "${libraries[0]}" &>/dev/null || fail "apt has no package lists. Run: sudo apt-get update"
  {
    printf '%s\n' "${libraries[@]}"
    apt-cache depends --important "${libraries[@]}" | awk '$1 == "Depends:" && $2 ~ /^(lib|zlib)/ { print $2 }'
  } | grep -Ev '^lib(c6|c-|gcc|stdc)' | sort -u | xargs apt-get download -qq -o APT::Sandbox::User="$(id -un)"
  for package in *%*; do mv "$package" "${package//%/_}"; done # Some ways of copying refuse that character.
  python3 -m pip download --quiet --disable-pip-version-check --no-deps --only-binary :all: 'cmake==3.31.*' ||
    say "pip could not fetch CMake, so the GPU machine needs its own, 3.24 or newer."
  say "Fetched $(du -sh . | cut -f1) into build-offline/. Copy it to the GPU machine with the sources."
}

unpack() {
  [[ -d $offline ]] || fail "There is no build-offline/. On a machine with a network, run: ./run deps gpu"
  local package wheel=("$offline"/cmake-*.whl)
  mkdir -p "$build/prefix"
  for package in "$offline"/*.deb; do dpkg-deb --extract "$package" "$build/prefix"; done
  if ((${#wheel[@]})); then
    python3 -m zipfile --extract "${wheel[0]}" "$build/prefix"
    chmod +x "$build"/prefix/cmake/data/bin/*
    PATH=$build/prefix/cmake/data/bin:$PATH
  fi
}

compile() {
  local architectures extra
  read -ra extra <<<"${CMAKE_ARGS:-}"
  # Only for the cards that are here, which is quicker.
  architectures=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | tr -d . | sort -u |
    paste -sd ';') || architectures=90
  if command -v ninja >/dev/null; then export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
  cmake -S . -B "$build" --log-level=NOTICE -DSOFTLOCK_CUDA=ON -DCMAKE_CUDA_ARCHITECTURES="$architectures" \
    -DCMAKE_PREFIX_PATH="$build/prefix/usr" -DFETCHCONTENT_FULLY_DISCONNECTED=ON -DSOFTLOCK_EMULATOR=OFF \
    ${extra[@]+"${extra[@]}"}
  cmake --build "$build" --parallel "$JOBS" --target cuda_test softlock_cli softlock_cuda_pipeline softlock_gpu_bench
}

# step NAME SECONDS COMMAND...: a failure is noted, and later steps still run.
step() {
  say "$1, at $SECONDS s"
  timeout "$2" "${@:3}" || missed+=("$1 (exit code $?)")
}

# Small batches that reach every kernel. A sanitizer is too slow for the long searches and the large batches.
sanitized='Stage.*:MaskStacker.*:Judge/*:Cases.Worked:PackedLayers.*:-*SeveralPasses:*OutgrowsItsArena:*InChunks*'

run() {
  say Building
  unpack
  compile
  local softlock=$build/softlock family side judge tool batches=()
  "$softlock" generate dungeon --count 20000 -o "$build/sample.npy"
  "$softlock" check "$build/sample.npy" --backend cuda >/dev/null || (($? == 1)) ||
    fail "Everything was built, but nothing has run on a GPU."

  export SOFTLOCK_EFFORT=${SOFTLOCK_EFFORT:-0.2}
  step tests 150 ctest --test-dir "$build" -L '^cuda$' --parallel 8 --output-on-failure --no-tests=error
  step example 20 "$build/cuda-pipeline"
  "$softlock" filter "$build/sample.npy" --rules all -o "$build/cpu.npy" >/dev/null
  for judge in device host; do
    step "filter --judge $judge" 20 "$softlock" filter "$build/sample.npy" --rules all -o "$build/gpu.npy" \
      --backend cuda --judge $judge
    cmp "$build/cpu.npy" "$build/gpu.npy" || missed+=("the CPU's levels from filter --judge $judge")
  done
  for tool in memcheck racecheck; do
    step "compute-sanitizer $tool" 80 compute-sanitizer --tool $tool --error-exitcode 1 \
      "$build/tests/cuda_test" --gtest_brief=1 --gtest_filter="$sanitized"
  done

  for family in dungeon cave maze noise; do
    for side in 16 64 256; do
      batches+=("$build/$family-$side.npy")
      "$softlock" generate $family --size $side --count $(((1 << 24) / side / side)) -o "${batches[-1]}"
    done
  done
  rm -f "$build"/*.cupy
  if python3 -c 'import cupy' 2>/dev/null; then
    step CuPy 60 python3 bench/gpu/cupy_label.py "${batches[@]}"
  else
    say "python3 has no CuPy, so that baseline is not run."
  fi
  step benchmark 180 "$build/softlock-gpu-bench" 1024 "${batches[@]}" \
    --stray "$build"/dungeon-{16,64}.npy --int64 "$build/dungeon-64.npy" --layers "$build/dungeon-64.npy"

  ((${#missed[@]} == 0)) || fail "Failed: $(printf '%s; ' "${missed[@]}")"
  say "Passed, in $SECONDS s"
}

"$@"
