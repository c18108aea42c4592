set positional-arguments

# Open the workbench
run *arguments:
    scripts/run "$@"

# Run all the tests
test *arguments:
    scripts/test "$@"

# Check formatting, and lint with warnings denied
lint:
    scripts/lint

# Time each speed target and each command, or the sections whose name holds an argument, with the driver's shader cache off
bench *arguments:
    MESA_SHADER_CACHE_DISABLE=true __GL_SHADER_DISK_CACHE=0 cargo bench --locked --bench speed -- "$@"

# Time each technique against its alternative
bench-techniques:
    cargo bench --locked --bench techniques

# Try both ends of every constant of every built-in scene, or of those whose key holds TEXT
sweep text="":
    HALFLIGHT_SWEEP="$1" scripts/test --test suite sweep:: -- --nocapture

# Fetch Kodi's Shadertoy shaders and Bevy's, and print how many of each pass
corpus:
    scripts/corpus

# Write the files that the tests compare against; look at the changes before you commit them
bless:
    HALFLIGHT_BLESS=1 scripts/test --test suite docs::
    cargo run --locked -- test --bless

# Fuzz the parsers: each of constants, set, mdl and md2, or those named, for that many seconds
fuzz *arguments:
    scripts/fuzz "$@"

# Make an archive with one self-contained binary, in target/dist
dist:
    scripts/dist

# Install from the archive, from git and from the packages, and try each binary far from the checkout
check-install *ways:
    scripts/check-install "$@"
