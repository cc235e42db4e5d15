#include "suites/narrow/conversion.h"

#include <fmt/core.h>

#include "reference/narrow/narrow.h"
#include "suites/narrow/boundaries.h"

namespace ulpgate::narrow {

Case& add_conversion(Cases& cases, Conversion conversion) {
  const Type& from = conversion.from;
  const Type& to = conversion.to;
  const Rounding rounding = conversion.rounding;
  if (!conversion.reference) {
    conversion.reference =
        to.format->is_floating() ? unchanged() : to_integer(*from.format, *to.format, rounding);
  }
  Case& made = cases.emplace_back();
  made.id = fmt::format("convert/{}/{}{}", from.name, to.name, conversion.suffix);
  made.signature.arguments = {from};
  made.signature.results = {to};
  made.references = for_each_lane(*conversion.reference, to.scalars);
  made.rounding = rounding;
  made.cuda = std::move(conversion.binding);
  // A narrower source meets every value anyway.
  if (from.format->width > 16) {
    made.inputs.runs = [source = from.format, scalars = from.scalars, target = to.format,
                        rounding] { return conversion_runs(*source, scalars, *target, rounding); };
  }
  return made;
}

}  // namespace ulpgate::narrow
