/// @file
/// The contract of the exercise on data layout.
#pragma once

/// The axes of space: 0 is x, 1 is y and 2 is z.
constexpr int kAxes = 3;

/// A particle that moves in a straight line.
struct Particle {
  float position[kAxes];  ///< Where it is at time 0.
  float velocity[kAxes];  ///< How far it moves in a unit of time.
};

/// Copies particles into `store`, in whatever order suits coordinatesAt().
///
/// Both arrays are in device memory. The work may still be running when the function returns.
///
/// @param particles  `n` particles. They must not change.
/// @param store      Room for `2 * kAxes * n` floats.
/// @param n          The number of particles, from 0 to 2^27.
void storeParticles(const Particle* particles, float* store, int n);

/// Finds where each particle is along one axis: `position[axis] + velocity[axis] * time`.
///
/// It is called many times for each call of storeParticles(). Both arrays are in device memory. The
/// work may still be running when the function returns.
///
/// @param store        As storeParticles() left it. It must not change.
/// @param coordinates  Receives `n` floats, in the order in which the particles were given.
/// @param n            The number of particles in the store.
/// @param axis         0, 1 or 2.
/// @param time         Any finite time.
void coordinatesAt(const float* store, float* coordinates, int n, int axis, float time);
