// Row-major matrix products.
#pragma once

#include "harness/specification.hpp"

namespace warpwise::gemm {

template <typename T>
Problem problem(const Sizes& sizes, Random& random) {
  const std::size_t m = sizes["m"];
  const std::size_t n = sizes["n"];
  const std::size_t k = sizes["k"];
  const std::size_t rows = sizes["products"] * m;
  const auto a = random.values<T>(-1, 2);
  const auto b = random.values<T>(-2, 1);
  Problem problem(sizes);
  problem.scalar("element_bytes", sizeof(T));
  problem.input("a", Place::Device, Shape(rows, k), a);
  problem.input("b", Place::Device, Shape(k, n), b);
  Array& c = problem.output<T>("c", Place::Device, Shape(rows, n), [=](std::size_t cell) {
    return sumOfProducts<T>(
        k, [&](int j) { return static_cast<double>(a(cell / n * k + j)) * b(j * n + cell % n); });
  });
  const Reference columnMajor = [=](std::size_t cell) {
    return sumOfProducts<T>(
        k, [&](int j) { return static_cast<double>(a(j * m + cell % m)) * b(cell / m * k + j); });
  };
  c.lookalikes = {{columnMajor,
                   "This is the product for column-major matrices, but these are stored row by "
                   "row. Which matrix do you get by reading a row-major one column by column?"}};
  return problem;
}

inline Sizes product(int m, int n, int k, int products = 1) {
  return {{"m", m}, {"n", n}, {"k", k}, {"products", products}};
}

inline double operations(const Sizes& s) { return 2.0 * s["m"] * s["n"] * s["k"] * s["products"]; }

inline const Baseline kOneThread{.label = "OpenBLAS on one thread",
                                 .sources = {"08-cublas/baselines/one_thread.cpp"},
                                 .shortened = Size{"products", 1}};

}  // namespace warpwise::gemm
