//! The light that the cloud passes use. A scene shades with the same, so that all of them agree.
#define_import_path halflight::cloud::daylight

#import halflight::cloud::layer::{SKY_COVERAGE, overcast_share}
#import halflight::sky::{Daylight, SUN_DIRECTION, daylight}

/// The light under `SUN_DIRECTION` and `SKY_COVERAGE`.
fn cloudy_daylight() -> Daylight {
    return daylight(SUN_DIRECTION, overcast_share(SKY_COVERAGE));
}
