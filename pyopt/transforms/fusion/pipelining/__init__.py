"""Software pipelining of `scf.for`: ops of later iterations start before earlier ones end.

                              %x0 = load %a[0]
for %i = 0 to 4 {             %x3 = for %i = 0 to 3 iter_args(%x = %x0) {
  %x = load %a[%i]      ->      store %x, %b[%i]
  store %x, %b[%i]              yield load %a[%i + 1]
}                             }
                              store %x3, %b[3]
"""

from pyopt.transforms.fusion.pipelining.emit import Annotate, pipeline
from pyopt.transforms.fusion.pipelining.schedule import BadSchedule, Schedule, schedule_by_latency

__all__ = ["Annotate", "BadSchedule", "Schedule", "pipeline", "schedule_by_latency"]
