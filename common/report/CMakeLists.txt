add_library(report STATIC
  json.cpp measurement_text.cpp png.cpp style.cpp table.cpp verdict_text.cpp)
target_link_libraries(report PUBLIC harness PRIVATE PNG::PNG)
