//! The recursive operations, on bare edges.

use crate::cache::Key;
use crate::store::{Abort, Edge, FALSE, Store, TRUE};

type Step = Result<Edge, Abort>;

/// Set in the words of a cache key that are not edges.
const TAG: u32 = 1 << 31;
/// Set beside the cube of an and-exists key, to tell it from an if-then-else.
const QUANTIFIED: u32 = 1 << 30;
const AND: u32 = TAG;
const XOR: u32 = TAG + 1;
const RESTRICT: u32 = TAG + 2;
const COMPOSE: u32 = TAG + 3;
const INTERSECTS: u32 = TAG + 4;

/// The edges that a cache key mentions.
pub fn edges_of(key: Key) -> impl Iterator<Item = Edge> {
    key.into_iter().filter(|word| word & TAG == 0).map(|word| word & !QUANTIFIED)
}

impl Store {
    /// The highest variable among the tops of `f` and `g`.
    #[inline]
    fn top(&self, f: Edge, g: Edge) -> u32 {
        self.node(if self.level(f) <= self.level(g) { f } else { g }).var
    }

    /// Notes `finished` if the step that follows it is abandoned.
    #[inline]
    fn after(&mut self, finished: Edge, step: Step) -> Step {
        step.inspect_err(|_| self.partial.push(finished))
    }

    /// Applies a binary operation to both cofactors, through the cache.
    #[inline]
    fn branch(&mut self, tag: u32, f: Edge, g: Edge, operation: impl Fn(&mut Self, Edge, Edge) -> Step) -> Step {
        let key = [f, g, tag];
        if let Some(result) = self.cache.get(key) {
            return Ok(result);
        }
        self.step()?;
        let var = self.top(f, g);
        let ((f0, f1), (g0, g1)) = (self.cofactors(f, var), self.cofactors(g, var));
        let low = operation(self, f0, g0)?;
        let high = operation(self, f1, g1);
        let high = self.after(low, high)?;
        let result = self.make(var, low, high);
        Ok(self.cache.put(key, result))
    }

    pub fn and(&mut self, f: Edge, g: Edge) -> Step {
        let (f, g) = (f.min(g), f.max(g));
        match f {
            FALSE => Ok(FALSE),
            _ if f == g ^ 1 => Ok(FALSE),
            _ if f == TRUE || f == g => Ok(g),
            _ => self.branch(AND, f, g, Self::and),
        }
    }

    fn or(&mut self, f: Edge, g: Edge) -> Step {
        Ok(self.and(f ^ 1, g ^ 1)? ^ 1)
    }

    pub fn xor(&mut self, f: Edge, g: Edge) -> Step {
        let complement = (f ^ g) & 1;
        let (f, g) = (f.min(g) & !1, f.max(g) & !1);
        let result = match f {
            _ if f == g => FALSE,
            TRUE => g ^ 1,
            _ => self.branch(XOR, f, g, Self::xor)?,
        };
        Ok(result ^ complement)
    }

    pub fn ite(&mut self, f: Edge, g: Edge, h: Edge) -> Step {
        let (f, g, h) = if f & 1 == 1 { (f ^ 1, h, g) } else { (f, g, h) };
        match (g, h) {
            _ if f == TRUE || g == h => return Ok(g),
            _ if g == TRUE || g == f => return self.or(f, h),
            _ if g == FALSE || g == f ^ 1 => return self.and(f ^ 1, h),
            _ if h == TRUE || h == f ^ 1 => return self.or(f ^ 1, g),
            _ if h == FALSE || h == f => return self.and(f, g),
            _ => {}
        }
        let complement = g & 1;
        let (g, h) = (g ^ complement, h ^ complement);
        let key = [f, g, h];
        if let Some(result) = self.cache.get(key) {
            return Ok(result ^ complement);
        }
        self.step()?;
        let var = self.top(f, if self.level(g) <= self.level(h) { g } else { h });
        let ((f0, f1), (g0, g1), (h0, h1)) = (self.cofactors(f, var), self.cofactors(g, var), self.cofactors(h, var));
        let low = self.ite(f0, g0, h0)?;
        let high = self.ite(f1, g1, h1);
        let high = self.after(low, high)?;
        let result = self.make(var, low, high);
        Ok(self.cache.put(key, result) ^ complement)
    }

    /// `f && g` with the variables of `cube` quantified away.
    pub fn and_exists(&mut self, f: Edge, g: Edge, mut cube: Edge) -> Step {
        let (f, g) = if f == g { (TRUE, g) } else { (f.min(g), f.max(g)) };
        if f == FALSE || f == g ^ 1 {
            return Ok(FALSE);
        }
        if g == TRUE {
            return Ok(TRUE);
        }
        let var = self.top(f, g);
        while self.level(cube) < self.level_of[var as usize] {
            cube = self.node(cube).high;
        }
        if cube == TRUE {
            return self.and(f, g);
        }
        let key = [f, g, cube | QUANTIFIED];
        if let Some(result) = self.cache.get(key) {
            return Ok(result);
        }
        self.step()?;
        let quantified = self.node(cube).var == var;
        let ((f0, f1), (g0, g1)) = (self.cofactors(f, var), self.cofactors(g, var));
        let low = self.and_exists(f0, g0, cube)?;
        if quantified && low == TRUE {
            return Ok(self.cache.put(key, TRUE));
        }
        let high = self.and_exists(f1, g1, cube);
        let high = self.after(low, high)?;
        let result = if quantified {
            let either = self.or(low, high);
            let either = self.after(low, either);
            self.after(high, either)?
        } else {
            self.make(var, low, high)
        };
        Ok(self.cache.put(key, result))
    }

    /// Coudert and Madre's restrict: equal to `f` wherever `care` holds, and usually smaller.
    pub fn restrict(&mut self, f: Edge, care: Edge) -> Step {
        match care {
            _ if f <= FALSE || care <= FALSE => return Ok(f),
            _ if care == f => return Ok(TRUE),
            _ if care == f ^ 1 => return Ok(FALSE),
            _ => {}
        }
        let (complement, f) = (f & 1, f & !1);
        let key = [f, care, RESTRICT];
        if let Some(result) = self.cache.get(key) {
            return Ok(result ^ complement);
        }
        self.step()?;
        let var = self.top(f, care);
        let ((f0, f1), (care0, care1)) = (self.cofactors(f, var), self.cofactors(care, var));
        let result = if f0 == f1 {
            let either = self.or(care0, care1)?;
            self.restrict(f, either)?
        } else if care0 == FALSE {
            self.restrict(f1, care1)?
        } else if care1 == FALSE {
            self.restrict(f0, care0)?
        } else {
            let (low, high) = (self.restrict(f0, care0)?, self.restrict(f1, care1)?);
            self.make(var, low, high)
        };
        Ok(self.cache.put(key, result) ^ complement)
    }

    /// Replaces each variable that `images` maps, none of which is below level `last`.
    pub fn compose(&mut self, f: Edge, id: u32, images: &[Option<Edge>], last: u32) -> Step {
        if self.level(f) > last {
            return Ok(f);
        }
        let (complement, f) = (f & 1, f & !1);
        let key = [f, id | TAG, COMPOSE];
        if let Some(result) = self.cache.get(key) {
            return Ok(result ^ complement);
        }
        self.step()?;
        let node = self.node(f);
        let image = match images.get(node.var as usize) {
            Some(&Some(image)) => image,
            _ => self.make(node.var, FALSE, TRUE),
        };
        let result = if image <= FALSE {
            self.compose(if image == TRUE { node.high } else { node.low }, id, images, last)?
        } else {
            let low = self.compose(node.low, id, images, last)?;
            let high = self.compose(node.high, id, images, last);
            let high = self.after(low, high)?;
            let result = self.ite(image, high, low);
            let result = self.after(low, result);
            self.after(high, result)?
        };
        Ok(self.cache.put(key, result) ^ complement)
    }

    /// Whether `f && g` is satisfiable. It makes no node.
    pub fn intersects(&mut self, f: Edge, g: Edge) -> Result<bool, Abort> {
        let (f, g) = (f.min(g), f.max(g));
        if f == FALSE || f == g ^ 1 {
            return Ok(false);
        }
        if f == TRUE || f == g {
            return Ok(true);
        }
        let key = [f, g, INTERSECTS];
        if let Some(result) = self.cache.get(key) {
            return Ok(result == TRUE);
        }
        self.step()?;
        let var = self.top(f, g);
        let ((f0, f1), (g0, g1)) = (self.cofactors(f, var), self.cofactors(g, var));
        let found = self.intersects(f0, g0)? || self.intersects(f1, g1)?;
        self.cache.put(key, if found { TRUE } else { FALSE });
        Ok(found)
    }
}
