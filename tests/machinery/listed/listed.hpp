#pragma once

namespace warpwise {

// Starters, and the edited solutions under tests/LESSON/.
void registerAnswers();
// The whole programs under tests/machinery/simulator/.
void registerPrograms();

}  // namespace warpwise
