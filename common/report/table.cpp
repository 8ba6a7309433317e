#include "report/table.hpp"

#include <algorithm>

#include "report/style.hpp"

namespace warpwise::report {

std::string formatTable(const std::vector<Row>& rows, std::size_t textColumns) {
  std::vector<std::string> lines(rows.size());
  std::string rule;
  for (std::size_t column = 0; column < rows.front().size(); ++column) {
    std::size_t width = 0;
    for (std::size_t row = 1; row < rows.size(); ++row) {
      width = std::max(width, widthOf(rows[row][column]));
    }
    if (width == 0) continue;
    width = std::max(width, widthOf(rows.front()[column]));
    rule += std::string(width, '-') + "  ";
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const std::string& cell = rows[row][column];
      const std::string padding(width - widthOf(cell), ' ');
      lines[row] += (column < textColumns ? cell + padding : padding + cell) + "  ";
    }
  }
  lines.insert(lines.begin() + 1, rule);
  std::string table;
  for (const std::string& line : lines)
    table += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  return table;
}

}  // namespace warpwise::report
