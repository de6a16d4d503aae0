% The fewest edits after which a level can be won. It gives winnable.lp its steps.
%
% More facts: way(From, To) between tiles that are open or may be dug, wall(T), and bars(Arrow, From, To).
% To remove an arrow is never worse than to turn it, and a key is best moved to where the player begins.
#defined wall/1. #defined bars/3.

{ edit(T) } :- wall(T).
{ edit(T) } :- bars(T, _, _).
{ edit(T) } :- bridge(T).
{ edit(T) } :- key(T, _).
{ edit(T) } :- small_key(T).
{ edit(Kind) } :- door(_, Kind), not key(_, Kind).

step(From, To) :- way(From, To), edit(To) : wall(To); edit(Arrow) : bars(Arrow, From, To).
open(S, T) :- stage(S), bridge(T), edit(T).
open(S, T) :- stage(S), door(T, Kind), edit(Kind).
used(0, T) :- key(T, _), edit(T).
used(0, T) :- small_key(T), edit(T).

#minimize { 1, T : edit(T) }.
