// A few metrics in C++, and all that refmlc needs in order to judge them.
// It uses nlohmann/json, which Debian calls nlohmann-json3-dev.
//
//     g++ -std=c++17 -O1 docs/examples/adapter.cpp -o adapter
//     refmlc check --command ./adapter

#include <algorithm>
#include <cmath>
#include <functional>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <vector>

// The code under test.

using Numbers = std::vector<double>;
using Labels = std::vector<int>;

double log_sigmoid(double z) { return std::min(z, 0.0) - std::log1p(std::exp(-std::abs(z))); }

double hamming_loss(const std::vector<Labels>& truth, const std::vector<Labels>& predicted) {
  double wrong = 0, cells = 0;
  for (size_t row = 0; row < truth.size(); row++)
    for (size_t k = 0; k < truth[row].size(); k++, cells++)
      wrong += truth[row][k] != predicted[row][k];
  return wrong / cells;
}

double average_precision(const Labels& truth, const Numbers& scores) {
  struct Block { double rows = 0, positives = 0; };
  std::map<double, Block, std::greater<>> blocks;  // Tied rows enter together.
  for (size_t row = 0; row < truth.size(); row++) {
    blocks[scores[row]].rows += 1;
    blocks[scores[row]].positives += truth[row];
  }
  double rows = 0, hits = 0, area = 0;
  for (const auto& [score, block] : blocks) {
    rows += block.rows;
    hits += block.positives;
    area += block.positives * hits / rows;
  }
  if (hits == 0) throw std::domain_error("there is no positive");
  return area / hits;
}

// The protocol. JSON has no infinity and no NaN, so they travel as text.

using nlohmann::json;

json decode(json value) {
  if (value.is_array()) for (json& item : value) item = decode(std::move(item));
  return value.is_string() ? json(std::stod(value.get<std::string>())) : value;
}

json encode(double x) {
  return std::isfinite(x) ? json(x) : json(std::isnan(x) ? "NaN" : x > 0 ? "Infinity" : "-Infinity");
}

const std::map<std::string, std::function<double(const json&)>> functions = {
    {"log_sigmoid", [](const json& args) { return log_sigmoid(args[0]); }},
    {"hamming_loss", [](const json& args) { return hamming_loss(args[0], args[1]); }},
    {"average_precision", [](const json& args) { return average_precision(args[0], args[1]); }},
};

int main() {
  for (std::string line; std::getline(std::cin, line);) {
    json request = json::parse(line), reply = {{"id", request["id"]}};
    if (request.contains("protocol")) {
      reply["protocol"] = 1;
      for (const auto& [name, _] : functions) reply["implements"].push_back({{"function", name}});
    } else try {
      reply["value"] = encode(functions.at(request["function"])(decode(request["args"])));
    } catch (const std::domain_error& error) {
      reply["undefined"] = error.what();
    } catch (const std::exception& error) {
      reply["error"] = error.what();
    }
    std::cout << reply << std::endl;  // endl flushes, without which refmlc would wait.
  }
}
