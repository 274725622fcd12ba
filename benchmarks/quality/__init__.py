"""How good the trees and the comparisons are."""
