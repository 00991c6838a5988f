//! Tables whose classes have known shapes. The first three follow the definitions in PRTools.

use std::f64::consts::{PI, TAU};

use rand::RngExt;
use schemars::JsonSchema;
use semigraph_core::parameters::{ParameterError, Parameters};
use serde::{Deserialize, Serialize};

use super::{Model, Random, Sample, at_most};

/// Two classes, each spread evenly along an arc.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Arcs {
    /// The number of rows.
    #[schemars(range(min = 2))]
    size: u32,
    /// The standard deviation around the arcs.
    #[schemars(range(min = 0, max = 1e6))]
    noise: f64,
}

/// Angles are in half turns.
struct Curve {
    centre: f64,
    radius: f64,
    start: f64,
    sweep: f64,
}

impl Default for Arcs {
    fn default() -> Self {
        Self {
            size: 600,
            noise: 1.0,
        }
    }
}

impl Arcs {
    fn along(&self, curves: [Curve; 2], random: &mut Random) -> Sample {
        Sample::table(self.size, 2, random, |class, random, values| {
            let curve = &curves[class as usize];
            let angle = PI * (curve.start + curve.sweep * random.random::<f64>());
            let on_arc = direction(angle).map(|part| curve.centre + curve.radius * part);
            values.extend(on_arc.map(|part| part + self.noise * normal(random)));
        })
    }
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub(super) struct Banana(Arcs);

impl Parameters for Banana {}

impl Model for Banana {
    const NAME: &str = "banana";
    const SUMMARY: &str = "Two interlocking arcs of radius 5 in the plane.";

    fn entries(&self) -> f64 {
        2.0 * f64::from(self.0.size)
    }

    fn draw(&self, random: &mut Random) -> Sample {
        let curve = |(centre, start, sweep)| Curve {
            centre,
            radius: 5.0,
            start,
            sweep,
        };
        self.0.along(
            [(0.0, 0.375, -1.25), (-3.75, 0.125, 1.25)].map(curve),
            random,
        )
    }
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub(super) struct Lithuanian(Arcs);

impl Parameters for Lithuanian {}

impl Model for Lithuanian {
    const NAME: &str = "lithuanian";
    const SUMMARY: &str = "Two concentric arcs of radius 10 and 6.2 in the plane (Raudys).";

    fn entries(&self) -> f64 {
        2.0 * f64::from(self.0.size)
    }

    fn draw(&self, random: &mut Random) -> Sample {
        let curve = |radius| Curve {
            centre: 0.0,
            radius,
            start: -1.0 / 3.0,
            sweep: 2.0 / 3.0,
        };
        self.0.along([10.0, 6.2].map(curve), random)
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Highleyman {
    /// The number of rows.
    #[schemars(range(min = 2))]
    size: u32,
}

impl Default for Highleyman {
    fn default() -> Self {
        Self { size: 600 }
    }
}

impl Parameters for Highleyman {}

impl Model for Highleyman {
    const NAME: &str = "highleyman";
    const SUMMARY: &str = "A wide Gaussian in the plane, crossed by a thin, tall one.";

    fn entries(&self) -> f64 {
        2.0 * f64::from(self.size)
    }

    fn draw(&self, random: &mut Random) -> Sample {
        let means_and_deviations = [[(1.0, 1.0), (1.0, 0.5)], [(2.0, 0.1), (0.0, 2.0)]];
        Sample::table(self.size, 2, random, |class, random, values| {
            let axes = means_and_deviations[class as usize];
            values.extend(axes.map(|(mean, deviation)| mean + deviation * normal(random)));
        })
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Gaussians {
    /// The number of rows.
    #[schemars(range(min = 2))]
    size: u32,
    /// The number of classes.
    #[schemars(range(min = 2))]
    classes: u32,
    /// The distance between neighbouring centres, in standard deviations.
    #[schemars(range(min = 0, max = 1e6))]
    separation: f64,
    /// The number of features; all but the first two are noise.
    #[schemars(range(min = 2))]
    dimensions: u32,
}

impl Default for Gaussians {
    fn default() -> Self {
        Self {
            size: 400,
            classes: 4,
            separation: 4.0,
            dimensions: 2,
        }
    }
}

impl Parameters for Gaussians {
    fn validate(self) -> Result<Self, ParameterError> {
        at_most("classes", self.classes, self.size).map(|()| self)
    }
}

impl Model for Gaussians {
    const NAME: &str = "gaussians";
    const SUMMARY: &str = "Unit Gaussians at the corners of a regular polygon.";

    fn entries(&self) -> f64 {
        f64::from(self.size) * f64::from(self.dimensions)
    }

    fn draw(&self, random: &mut Random) -> Sample {
        let turn = TAU / f64::from(self.classes);
        let radius = self.separation / (2.0 * libm::sin(turn / 2.0));
        Sample::table(self.size, self.classes, random, |class, random, values| {
            let centre = direction(turn * (f64::from(class) + 0.5)).map(|part| radius * part);
            let means = centre.into_iter().chain(std::iter::repeat(0.0));
            values.extend((means.take(self.dimensions as usize)).map(|mean| mean + normal(random)));
        })
    }
}

fn direction(angle: f64) -> [f64; 2] {
    [libm::cos(angle), libm::sin(angle)]
}

/// Box and Muller's transform, on libm so that every platform draws the same bits.
fn normal(random: &mut Random) -> f64 {
    let radius = (-2.0 * libm::log1p(-random.random::<f64>())).sqrt();
    radius * libm::cos(TAU * random.random::<f64>())
}
