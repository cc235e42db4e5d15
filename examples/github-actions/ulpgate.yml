# Gates a CUDA toolchain on GitHub's own runners, in four shards. Copy it to .github/workflows/, and
# set the repository variables ULPGATE_GIT and ULPGATE_TAG to ulpgate's git URL and a tag.
name: ulpgate
on: [push, pull_request]
permissions:
  contents: read
defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - name: Build a bundle
        env:
          URL: ${{ vars.ULPGATE_GIT }}
          TAG: ${{ vars.ULPGATE_TAG }}
        run: |
          git clone --depth 1 --branch "$TAG" "$URL" source
          source/dev bundle
          # Artifacts do not keep permissions, and an archive does.
          tar -C source/build -cf bundle.tar bundle
      - uses: actions/upload-artifact@v4
        with:
          name: bundle
          path: bundle.tar

  shard:
    needs: build
    # For a driver, name runners that have a GPU, and say --device cuda below.
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: bundle
      - name: Install the toolchain under test
        run: >
          pip install --target cuda nvidia-cuda-nvrtc==13.0.88 nvidia-cuda-runtime==13.0.96
          nvidia-cuda-cccl==13.0.85 nvidia-cuda-crt==13.0.88
      - name: Run a shard
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
          OPTIONS: --depth deep
        run: |
          tar -xf bundle.tar
          read -ra options <<<"$OPTIONS"
          # Status 1 is a failure, which is for the merged record to report.
          bundle/ulpgate run --device cpu --nvrtc cuda "${options[@]}" \
            --shard "$SHARD/$SHARDS" --json "shard-$SHARD.json" || [[ $? == 1 ]]
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard-*.json

  gate:
    needs: shard
    # A skipped job would count as a passed check. This one runs, and refuses a missing shard.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: "{bundle,shard-*}"
          merge-multiple: true
      - name: Merge the shards
        run: |
          tar -xf bundle.tar
          bundle/ulpgate merge shard-*.json --json record.json --html report.html \
            --markdown - >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: |
            record.json
            report.html
